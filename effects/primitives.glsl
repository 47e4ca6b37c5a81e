// A bouncing sphere and a turning cube on a chequered plane, each in its own colour.
// camera:
//   position: [3 * sin(0.25 * t + 0.3), 1.1 + 0.4 * sin(0.3 * t), 4.6]
//   target: [0, 1.2, 0]
//   fov: 42
// look:
//   far: 50
//   sun: {direction: [-0.7, 0.5, 0.45], color: [1, 0.85, 0.65], intensity: 2.2}
//   sky:
//     zenith: [0, 0.015, 0.16]
//     horizon: [0.2, 0.45, 0.75]
//     ground: [0.02, 0.03, 0.06]
//     halo: 0.5
//   shadows: {reach: 7}
//   fog: {density: 0.012}
//   reflections: 1

#include "clock"
#include "palette"
#include "shapes"
#include "space"

uniform float radius = 0.85;                        // [0.1, 1.5] Size of the sphere.
uniform float size = 0.65;                          // [0.1, 1.5] Half the cube's width.
uniform float bounce = 0.7;                         // [0, 2] How high the sphere jumps.
uniform vec3 sphere_color = vec3(0.9, 0.02, 0.03);  // The sphere's colour.
uniform vec3 cube_color = vec3(1.0, 0.5, 0.03);     // The cube's colour.
uniform vec3 plane_color = vec3(0.8, 0.76, 0.7);    // The colour of the plane's light squares.

// Globals are worked out once for each ray, not at each of its steps.
vec3 ballCentre = vec3(-1.25, radius + bounce * abs(cos(2.0 * t)), 0.0);
vec3 cubeCentre = vec3(1.25, sqrt(3.0) * size, 0.0);
mat3 spin = turning(vec3(1.0, 0.0, -1.0), -atan(sqrt(2.0))) * turning(vec3(0.0, 1.0, 0.0), -t);

// The distances to the sphere, the cube and the plane.
vec3 objects(vec3 p) {
    return vec3(
        sphere(p - ballCentre, radius),
        roundedBox(spin * (p - cubeCentre), vec3(size), 0.08 * size),
        plane(p, vec3(0.0, 1.0, 0.0), 0.0));
}

float sdf(vec3 p) {
    vec3 d = objects(p);
    return min(d.x, min(d.y, d.z));
}

void surface(vec3 p, inout Material m) {
    vec3 d = objects(p);
    m.color = d.x < d.y ? sphere_color : cube_color;
    m.roughness = 0.12;
    m.metallic = 0.45;
    if (d.z < min(d.x, d.y)) m.color = plane_color * mix(0.03, 1.0, checker(p.xz, 3.0 * m.pixel));
}
