// One step of an a-trous filter over the light grid reads a cell and eight others, `gap` apart.
#include "../lib/camera.glsl"
#include "guide.glsl"

uniform sampler2D noisy, guides;
uniform vec2 noisySize, noisyTexel;
uniform int gap;
uniform int sampleCount;

float brightness(vec4 light) {
    return dot(light.rgb, vec3(1.0 / 3.0));
}

// xy: the texture coordinates of a tap; z: its weight in the kernel, or 0 outside the grid. Taps 0 to 3
// are opposite 4 to 7.
vec3 tapOf(ivec2 cell, int tap) {
    vec2 offset = vec2(tap % 4 % 3 - 1, tap % 4 / 3 - 1) * (tap < 4 ? 1.0 : -1.0);
    vec2 place = vec2(cell) + float(gap) * offset, inside = clamp(place, vec2(0.0), noisySize - 1.0);
    return vec3((inside + 0.5) * noisyTexel, inside == place ? exp2(-dot(offset, offset)) : 0.0);
}

// Near 1 for a change that noise of some variance explains, and falling fast beyond.
float likelihood(vec3 change, float variance) {
    float excess = min(dot(change, change) / (3.0 * variance + 1e-12), 1e6);
    return 1.0 / (1.0 + excess * excess);
}
