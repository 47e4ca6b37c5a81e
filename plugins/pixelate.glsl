// Large square pixels, and as few colours as an old machine had.
#include "_blocks.glsl"

uniform float rows = 60.0;   // [8, 360] Blocks in the picture's height.
uniform float levels = 0.0;  // [0, 32] Of each of red, green and blue. Under 2, there is no limit.

vec3 post(vec2 uv) {
    float side = max(round(resolution.y / max(rows, 1.0)), 1.0);
    vec3 mean = vec3(0.0);
    for (int tap = 0; tap < TAPS * TAPS; tap++) mean += picture(blockTap(uv, side, tap));
    mean /= float(TAPS * TAPS);
    if (levels < 2.0) return mean;
    vec3 level = round(sqrt(max(mean, 0.0)) * (levels - 1.0)) / (levels - 1.0);  // even to the eye
    return level * level;
}
