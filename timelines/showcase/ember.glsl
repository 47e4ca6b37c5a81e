// A ball of fire, of radius 1, which is hottest where it faces the eye.
#include "clock"
#include "noise"

uniform float heat = 1.0;                    // [0, 4] From a cinder to white hot.
uniform vec3 color = vec3(1.0, 0.24, 0.04);  // The fire's colour.

float sdf(vec3 p) {
    return length(p) - 1.0;
}

void surface(vec3 p, inout Material m) {
    float facing = max(dot(m.normal, m.view), 0.0);
    float melt = valueNoise(3.0 * p + vec3(0.3, -0.7, 0.2) * time);
    m.color = vec3(0.0);
    m.ior = 1.0;
    m.emission = heat * color * (1.0 + 14.0 * facing * facing * (0.25 + melt));
}
