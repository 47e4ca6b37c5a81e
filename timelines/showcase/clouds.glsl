// A sea of cloud below y = 0, heaped higher away from the z axis.
#include "clock"

// Turns each lattice off the axes, and off the last one.
const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);

// The depth inside a lattice of balls: their overlapping tops are the billows. Cheaper than noise.
float puffs(vec3 p) {
    return 0.5 - length(p - roundEven(p));
}

void volume(vec3 p, inout Volume v) {
    vec3 broad = TURN * (0.23 * p + vec3(0.01 * t, 0.0, 0.0));
    vec3 middle = 2.7 * TURN * broad, fine = 2.9 * TURN * middle;
    float billows = 2.6 * puffs(broad) + 1.3 * puffs(middle) + 0.5 * puffs(fine);
    float banks = min(0.035 * p.x * p.x, 1.6);
    v.density = 9.0 * clamp(4.0 * (billows + banks - 0.5 - p.y), 0.0, 1.0);
    v.anisotropy = 0.35;
}
