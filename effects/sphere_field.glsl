// A flight through an endless lattice of spheres, a few of them lit from within.
// camera:
//   position: [0.4 * sin(0.5 * t), 0.4 * cos(0.3 * t), -2.5 * t]
//   target: [1.2 * cos(0.23 * t), 1 + 0.7 * sin(0.19 * t), -2.5 * t - 4]
//   roll: 14 * cos(0.21 * t)
//   fov: 64
// look:
//   far: 42
//   sun: {direction: [0.75, 0.5, -0.45], color: [1, 0.72, 0.45], intensity: 3}
//   ambient: {color: [0.25, 0.5, 0.9], ground: [0.05, 0.15, 0.25], intensity: 0.4}
//   sky: {zenith: [0.01, 0.05, 0.12], horizon: [0.04, 0.2, 0.3], ground: [0, 0.01, 0.04], halo: 1.2}
//   shadows: {reach: 5}
//   fog: {density: 0.03}

#include "clock"
#include "noise"

uniform float radius = 0.6;                      // [0.05, 1.4] Size of each sphere.
uniform float spacing = 3.0;                     // [1, 10] Distance between neighbours.
uniform float lamps = 0.12;                      // [0, 1] The share of spheres that shine.
uniform vec3 color = vec3(0.75, 0.8, 0.85);      // The unlit spheres' colour.
uniform vec3 lamp_color = vec3(1.0, 0.2, 0.03);  // The light of the others.

float sdf(vec3 p) {
    return length(mod(p, spacing) - 0.5 * spacing) - radius;
}

void surface(vec3 p, inout Material m) {
    vec3 dice = hash3(p / spacing);
    bool isLamp = dice.x < lamps;
    m.color = isLamp ? 0.3 * lamp_color : color;
    m.metallic = step(0.6, dice.y);
    m.roughness = 0.3;
    m.emission = isLamp ? lamp_color * (2.0 + sin(2.0 * t + 6.0 * dice.z)) : vec3(0.0);
}
