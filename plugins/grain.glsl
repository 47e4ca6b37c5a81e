// Film grain. The same moment always has the same grain.
#include "clock"
#include "noise"

uniform float strength = 0.15; // [0, 1] How much the brightness varies.
uniform float size = 0.003;    // [0.001, 0.02] Of one grain, in picture heights.
uniform float rate = 24.0;     // [0, 60] New patterns a second.

// The lattice is turned so that it does not line up with the pixels.
float grainAt(vec2 p, float pattern) {
    return valueNoise(vec3(mat2(0.8, 0.6, -0.6, 0.8) * p, pattern)) - 0.5;
}

vec3 post(vec2 uv) {
    float pattern = mod(floor(time * rate + 1e-3), 4096.0);
    // Grains smaller than a pixel average out, as they would if a large picture were shrunk.
    float drawn = max(size, 1.0 / resolution.y);
    float noise = grainAt(uv * vec2(aspect, 1.0) / drawn, pattern) * size / drawn;
    return picture(uv) * max(1.0 + 2.0 * strength * noise, 0.0);
}
