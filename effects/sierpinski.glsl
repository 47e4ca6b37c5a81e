// The Sierpinski tetrahedron: three mirrors and a doubling, over and over.
// camera:
//   position: [0.85 * sin(0.2 * t + 0.5), 0.25 + 0.3 * sin(0.23 * t), 1.65]
//   target: [0, 0.2, 0]
//   fov: 54
// look:
//   far: 5
//   sun: {direction: [-0.55, 0.6, 0.55], intensity: 1.8}
//   ambient: {color: [0.2, 0.45, 1], ground: [0.9, 0.15, 0.2], intensity: 0.35}
//   sky:
//     zenith: [0, 0.001, 0.008]
//     horizon: [0.005, 0.025, 0.08]
//     ground: [0.001, 0.002, 0.01]
//     halo: 0
//     stars: 0.5
//   shadows: {reach: 1.2}

#include "fractals"
#include "shapes"

uniform int iterations = 6;                       // [0, 12] How many times it divides in four.
uniform float scale = 2.0;                        // [1.5, 2.5] How much smaller each copy is.
uniform vec3 color = vec3(1.0, 0.55, 0.08);       // The outer corners' colour.
uniform vec3 core_color = vec3(0.8, 0.02, 0.03);  // The colour towards the middle.

// Stands the corner at (1, 1, 1) on the y axis, one unit up.
const mat3 UPRIGHT = mat3(vec3(-1, 1, 0) * sqrt(1.5), vec3(1), vec3(1, 1, -2) * sqrt(0.5));

// `trap` is how near to the middle the point's orbit comes.
float fractal(vec3 p, out float trap) {
    p = UPRIGHT * p;
    float size = 1.0 / sqrt(3.0);
    trap = dot(p, p);
    for (int i = 0; i < iterations; i++) {
        p = scaleAbout(foldTetrahedral(p), scale, vec3(1.0));
        size /= scale;
        if (i < 2) trap = min(trap, dot(p, p));
    }
    return tetrahedron(p, 1.0) * size;
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    m.color = mix(core_color, color, smoothstep(0.3, 1.1, trap));
    m.emission = 0.4 * core_color * (1.0 - smoothstep(0.2, 0.7, trap));
    m.roughness = 0.7;
}
