// Streaks the picture away from its middle, and softens the highlights that rush past its edges,
// which would otherwise flash.
uniform float streak = 0.1;   // [0, 1] A streak's length at the edge, over its distance from the middle.
uniform float ceiling = 0.2;  // [0.05, 1] The luminance that the edges stay under.

vec3 post(vec2 uv) {
    float away = length((uv - 0.5) * vec2(aspect, 1.0));
    vec2 reach = streak * away * away * (uv - 0.5);
    vec3 color = vec3(0.0);
    for (int i = 0; i < 6; i++) color += picture(uv - reach * float(i) / 6.0) / 6.0;
    float luminance = dot(color, vec3(0.2126, 0.7152, 0.0722));
    float excess = smoothstep(0.05, 0.3, away) * luminance / ceiling;
    return color * inversesqrt(1.0 + excess * excess);
}
