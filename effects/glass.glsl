// A clear ball, a tinted gem and a frosted ring, on a chequered floor.
// camera:
//   position: [5.2 * sin(0.15 * t), 1.5, 5.2 * cos(0.15 * t)]
//   target: [0, 0.7, 0]
//   fov: 36
// look:
//   far: 30
//   sun: {direction: [-0.5, 0.6, -0.5], intensity: 1.8}
//   sky: {zenith: [0.12, 0.25, 0.6], horizon: [0.9, 0.8, 0.7], ground: [0.9, 0.8, 0.7]}
//   occlusion: {strength: 0.5}

#include "clock"
#include "palette"
#include "shapes"
#include "space"

uniform float ior = 1.5;                   // [1, 2.5] How much the glass bends light.
uniform vec3 tint = vec3(0.9, 0.12, 0.2);  // What is left of white after one unit in the gem.
uniform float frost = 0.3;                 // [0, 1] The roughness of the ring.

mat3 spin = turning(vec3(0.0, 1.0, 0.0), 0.4 * t);

float ball(vec3 p) { return sphere(p - vec3(0.0, 0.82, 0.0), 0.8); }
float gem(vec3 p) { return octahedron(spin * (p - vec3(-1.75, 0.85, 0.4)), 0.75) - 0.03; }
float ring(vec3 p) { return torus((p - vec3(1.75, 0.74, 0.3)).xzy, 0.5, 0.22); }

float sdf(vec3 p) {
    return min(min(p.y, ball(p)), min(gem(p), ring(p)));
}

void surface(vec3 p, inout Material m) {
    float d = sdf(p);
    m.transmission = d == p.y ? 0.0 : 1.0;
    m.color = d == gem(p) ? tint : d == ring(p) ? vec3(0.3, 0.8, 0.9) : vec3(0.95);
    m.roughness = d == ring(p) ? frost : d == p.y ? 0.6 : 0.0;
    m.ior = ior;
    if (d == p.y) m.color = vec3(mix(0.08, 0.6, checker(1.5 * p.xz, 4.0 * m.pixel)));
}
