// A flight through an endless lattice of spheres, a few of them lit from within.
// camera:
//   position: [0.4 * sin(0.5 * t), 0.4 * cos(0.3 * t), -2.5 * t]
//   target: [1.2 * cos(0.23 * t), 1 + 0.7 * sin(0.19 * t), -2.5 * t - 4]
//   roll: 14 * cos(0.21 * t)
//   fov: 58
// look:
//   far: 36
//   sun: {direction: [0.8, 0.55, -0.1], color: [0.6, 0.85, 1], intensity: 1.6}
//   ambient: {color: [0.1, 0.4, 0.9], ground: [0, 0.03, 0.1], intensity: 0.12}
//   sky:
//     zenith: [0, 0.008, 0.03]
//     horizon: [0.005, 0.09, 0.16]
//     ground: [0, 0.002, 0.01]
//     halo: 0.15
//   shadows: {reach: 5}
//   fog: {density: 0.04}

#include "clock"
#include "noise"

uniform float radius = 0.6;                        // [0.05, 1.4] Size of each sphere.
uniform float spacing = 3.0;                       // [1, 10] Distance between neighbours.
uniform float lamps = 0.08;                        // [0, 1] The share of spheres that shine.
uniform vec3 color = vec3(0.3, 0.36, 0.42);        // The unlit spheres' colour.
uniform vec3 lamp_color = vec3(1.0, 0.13, 0.015);  // The light of the others.

float sdf(vec3 p) {
    return length(mod(p, spacing) - 0.5 * spacing) - radius;
}

// How brightly the sphere in a cell shines.
float shine(vec3 cell) {
    vec3 dice = hash3(cell);
    return dice.x < lamps ? 1.0 + 0.4 * sin(2.0 * t + 6.0 * dice.y) : 0.0;
}

void surface(vec3 p, inout Material m) {
    vec3 cell = floor(p / spacing), n = m.normal;
    float own = shine(cell);
    // Lamps are not real lights, so each sphere paints on the light of the three that it faces.
    float spill = 0.0;
    for (int i = 0; i < 3; i++) spill += n[i] * n[i] * shine(cell + sign(n) * mat3(1.0)[i]);
    m.color = own > 0.0 ? 0.3 * lamp_color : color;
    m.roughness = 0.25;
    m.emission = lamp_color * (own * exp2(1.0 - 2.0 * n.y) + 0.5 * spill);
}
