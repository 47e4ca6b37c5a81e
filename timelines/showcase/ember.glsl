// A ball of radius 1, whose crust breaks up as it heats.
#include "clock"
#include "noise"

uniform float heat = 1.0;                    // [0, 3] From a cinder to white hot.
uniform vec3 color = vec3(1.0, 0.16, 0.02);  // The fire's colour.

float sdf(vec3 p) {
    return length(p) - 1.0;
}

void surface(vec3 p, inout Material m) {
    float crust = abs(2.0 * fractalNoise(2.5 * p + vec3(0.0, -0.2 * time, 0.0), 2) - 1.0);
    float fire = heat * heat / (heat + 60.0 * crust * crust + 0.01);
    m.color = vec3(0.02);
    m.emission = 4.0 * fire * mix(color * color, color, min(fire, 1.0));
    m.roughness = 0.6;
}
