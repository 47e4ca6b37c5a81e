// A row of pendulums that drift out of step, and back again.
// camera: {position: [3.2, 1.8, 6.2], target: [0, 1.8, 0.5], fov: 42}
// look:
//   far: 25
//   sun: {direction: [-0.3, 0.8, 0.5], intensity: 2.2}
//   shadows: {reach: 4}

#include "palette"
#include "shapes"

const int COUNT = 12;

uniform float radius = 0.17;  // [0.05, 0.2] Size of each bob.
uniform float swing = 28.0;   // [0, 80] Degrees to each side.
uniform float cycle = 30.0;   // [5, 120] Seconds until they are all in step again.
uniform vec2 bobs[COUNT];     // No initialiser, so not a parameter: animate() fills it.

vec3 pivot(int i) {
    return vec3(0.0, 3.5, 2.2 - 0.4 * float(i));
}

float sdf(vec3 p) {
    float d = min(p.y, capsule(p, pivot(0), pivot(COUNT - 1), 0.05));
    for (int i = 0; i < COUNT; i++) {
        vec3 bob = pivot(i) + vec3(bobs[i], 0.0);
        d = min(d, min(sphere(p - bob, radius), capsule(p, pivot(i), bob, 0.008)));
    }
    return d;
}

void surface(vec3 p, inout Material m) {
    m.color = p.y < 0.1 ? vec3(0.08) : rainbow(0.18 * p.z);
    m.roughness = 0.3;
}
