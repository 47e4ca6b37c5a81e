// A sea of cloud below y = 0, heaped higher away from the z axis.
#include "clock"
#include "noise"

void volume(vec3 p, inout Volume v) {
    const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);  // hides the noise's grid
    vec3 q = TURN * (p + vec3(0.04 * t, 0.0, 0.0));
    float billows = 2.0 * valueNoise(0.5 * q) + valueNoise(1.4 * q.yzx) + 0.4 * valueNoise(4.0 * q.zxy);
    float banks = min(0.03 * p.x * p.x, 1.0);
    v.density = 9.0 * clamp(4.0 * (billows - 2.1 + banks - 1.1 * p.y), 0.0, 1.0);
    v.color = vec3(1.0);
    v.anisotropy = 0.35;
}
