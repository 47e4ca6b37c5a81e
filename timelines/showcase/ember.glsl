// A ball of radius 1, whose crust cracks and melts as it heats.
#include "clock"
#include "noise"

uniform float heat = 0.5;                    // [0, 4] From a cinder to white hot.
uniform float grain = 3.0;                   // [1, 20] Plates of crust to the unit.
uniform vec3 color = vec3(1.0, 0.2, 0.025);  // The fire's colour.

float sdf(vec3 p) {
    return length(p) - 1.0;
}

void surface(vec3 p, inout Material m) {
    // Turned off the axes, where the noise's grid would show.
    p = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64) * p;
    float crust = 2.0 * fractalNoise(grain * p - 0.1 * time, 3) - 1.0;
    float width = 0.2 * heat + 0.5 * grain * m.pixel;  // far cracks widen, so as not to shimmer
    float fire = 0.2 * heat * width / (width * width + crust * crust + 1e-6);
    m.color = vec3(0.015);
    m.emission = (1.0 + 3.0 * heat) * fire * mix(color * color, color, fire * fire);
    m.roughness = 0.45;
}
