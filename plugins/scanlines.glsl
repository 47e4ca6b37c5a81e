// The lines of a cathode-ray tube. They keep the picture's mean brightness.
#include "clock"

uniform float strength = 0.4;  // [0, 1] How dark the gaps are.
uniform float count = 72.0;    // [20, 540] Lines in the picture's height.
uniform float speed = 0.0;     // [-10, 10] Lines a second that they roll downwards.

vec3 post(vec2 uv) {
    // Lines too fine for the pixels fade away, rather than beat against them.
    float resolved = 1.0 - smoothstep(0.36, 0.5, count / resolution.y);
    float wave = cos(6.2831853 * fract(uv.y * count + time * speed));
    return picture(uv) * (1.0 - clamp(strength, 0.0, 1.0) * resolved * wave);
}
