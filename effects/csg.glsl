// The three set operations on a cube and a sphere: union, intersection and subtraction.
// camera:
//   position: [2.4 * sin(0.25 * t + 0.5), 3 + 0.5 * sin(0.17 * t), 6.2]
//   target: [0.35 * sin(0.25 * t + 0.5), 1, 0]
//   fov: 40
// look:
//   far: 20
//   sun: {direction: [-0.55, 0.7, 0.45], intensity: 1.8}
//   ambient: {color: [0.3, 0.5, 1], ground: [0.1, 0.25, 0.6], intensity: 0.3}
//   sky: {zenith: [0.01, 0.03, 0.08], horizon: [0.001, 0.004, 0.015], ground: [0, 0, 0], halo: 0}
//   shadows: {reach: 4}
//   fog: {density: 0.05}

#include "clock"
#include "combine"
#include "shapes"
#include "space"

uniform float radius = 0.9;                          // [0.6, 1.2] The sphere's mean size.
uniform float swell = 0.06;                          // [0, 0.3] How much it grows and shrinks.
uniform float bevel = 0.04;                          // [0, 0.4] How round the seams are.
uniform vec3 cube_color = vec3(0.8, 0.78, 0.72);     // Faces that come from the cube.
uniform vec3 sphere_color = vec3(0.95, 0.11, 0.01);  // Faces that come from the sphere.
uniform vec3 floor_color = vec3(0.004, 0.03, 0.13);  // The drawing board below.

const vec3 MIDDLE = vec3(0.0, 1.3, 0.0), STEP = vec3(2.6, 0.0, 0.0);
mat3 spin = turning(vec3(0.4, 1.0, 0.3), 0.5 * t + 0.6);
float ballRadius = radius + swell * sin(1.3 * t);

// The distances to the cube and the sphere in place -1, 0 or 1.
vec2 pair(vec3 p, float place) {
    p -= MIDDLE + place * STEP;
    return vec2(box(spin * p, vec3(0.7)) - 0.02, sphere(p, ballRadius));
}

float sdf(vec3 p) {
    vec2 left = pair(p, -1.0), middle = pair(p, 0.0), right = pair(p, 1.0);
    float both = uniteSmooth(left.x, left.y, bevel);
    float overlap = intersectSmooth(middle.x, middle.y, bevel);
    float carved = subtractSmooth(right.x, right.y, bevel);
    return unite(unite(both, overlap), unite(carved, p.y));
}

void surface(vec3 p, inout Material m) {
    p -= sdf(p) * m.normal;  // a ray stops just short, where the other shape may be nearer
    vec2 d = abs(pair(p, clamp(round(p.x / STEP.x), -1.0, 1.0)));
    m.color = mix(cube_color, sphere_color, seam(d.x, d.y, 0.5 * m.pixel));
    m.roughness = 0.3;
    if (p.y < min(d.x, d.y)) {
        vec2 toLine = abs(p.xz - 0.65 * round(p.xz / 0.65));
        float width = 0.012 + 2.0 * m.pixel;  // far lines widen and fade, so as not to shimmer
        float ink = smoothstep(0.0, width, width - min(toLine.x, toLine.y)) * 0.02 / width;
        m.color = floor_color + ink * vec3(0.15, 0.4, 0.6);
        m.roughness = 0.7;
    }
}
