// Streaks the picture away from its middle, and evens out the brightness of what rushes past,
// which would otherwise flash.
uniform float streak = 0.1;   // [0, 1] How far the edges are drawn out.
uniform float ceiling = 0.3;  // [0.05, 1] The luminance that the edges stay under.
uniform float glare = 0.0;    // [0, 1] At 1, all is equally bright, and only the hues are left.

const int TAPS = 6;

vec3 post(vec2 uv) {
    float away = length((uv - 0.5) * vec2(aspect, 1.0));
    vec2 reach = streak * away * away * (uv - 0.5) / float(TAPS);
    vec3 color = vec3(0.0);
    for (int i = 0; i < TAPS; i++) color += picture(uv - reach * float(i)) / float(TAPS);

    float luminance = dot(color, vec3(0.2126, 0.7152, 0.0722));
    float excess = smoothstep(0.02, 0.2, away) * luminance / ceiling;
    vec3 hue = (color - luminance) / (max(color.r, max(color.g, color.b)) + 0.02);
    vec3 washed = max(0.95 - 0.65 * away + 0.7 * hue, 0.0);
    return mix(color * inversesqrt(1.0 + excess * excess), washed, glare);
}
