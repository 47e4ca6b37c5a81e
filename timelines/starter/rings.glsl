// Nested rings that tumble round a glowing core.
// camera: {position: [2.2, 1.0, -3.4], orbit: {speed: 8}}
#include "clock"
#include "shapes"
#include "space"

// An initialised uniform is a parameter: the timeline can set it, and the editor has a slider for it.
uniform float thickness = 0.07;             // [0.01, 0.2] The radius of each ring's tube.
uniform float core = 0.35;                  // [0, 0.6] The radius of the ball in the middle.
uniform vec3 color = vec3(0.9, 0.6, 0.25);  // The rings' colour.
uniform vec3 core_color = vec3(3.0, 0.5, 0.1);  // The light that the ball gives off.

// Worked out once, not at every step of a ray.
mat3 tumble = turning(normalize(vec3(1.0, 0.4, 0.7)), 0.9 + 0.3 * t);

float rings(vec3 p) {
    float nearest = 1e9;
    for (int i = 0; i < 4; i++) {
        p = tumble * p;
        nearest = min(nearest, torus(p, 1.3 - 0.22 * float(i), thickness));
    }
    return nearest;
}

// The distance from p to the nearest surface: all that an effect must have.
float sdf(vec3 p) {
    return min(rings(p), sphere(p, core));
}

// What the surface at p is made of.
void surface(vec3 p, inout Material m) {
    bool isCore = sphere(p, core) < rings(p);
    m.color = isCore ? vec3(0.1) : color;
    m.emission = isCore ? core_color * (0.4 + 0.3 * m.normal.y) : vec3(0.0);
    m.metallic = 0.4;
    m.roughness = 0.3;
}
