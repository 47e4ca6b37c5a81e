// Darkens the picture towards its corners.
uniform float strength = 0.6;    // [0, 1] How dark the corners become.
uniform float radius = 0.3;      // [0, 1] The clear middle, as a share of the way to a corner.
uniform vec3 color = vec3(0.0);  // What the corners tend to.

vec3 post(vec2 uv) {
    float outwards = sqrt(2.0) * length(uv - 0.5);
    float shade = smoothstep(min(radius, 1.0), 1.05, outwards);
    return mix(picture(uv), color, clamp(strength * shade, 0.0, 1.0));
}
