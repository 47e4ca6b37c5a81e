// Endless vaults of nested spheres, made by repeating space and turning it inside out.
// camera:
//   position: [1 + 0.03 * sin(0.3 * t), 0.45 + 0.08 * sin(0.23 * t), -0.15 * t]
//   target: [1 + 0.5 * cos(0.16 * t), 0.6, -0.15 * t - 1]
//   fov: 70
// look:
//   far: 6
//   sun: {direction: [0.7, 0.25, 0.55], color: [1, 0.8, 0.6], intensity: 2.4}
//   ambient: {color: [0.1, 0.5, 1], ground: [0.25, 0.2, 0.25], intensity: 0.4}
//   sky:
//     zenith: [0, 0.005, 0.02]
//     horizon: [0.01, 0.12, 0.2]
//     ground: [0, 0.005, 0.02]
//     halo: 0.1
//   shadows: {reach: 0.4, softness: 0.04}
//   occlusion: {radius: 0.08}
//   fog: {density: 0.06}

#include "clock"
#include "fractals"
#include "space"

uniform int iterations = 6;                        // [1, 12] How many sizes of sphere there are.
uniform float packing = 1.2;                       // [1, 1.5] The inversion's radius, squared.
uniform float breath = 0.04;                       // [0, 0.2] How much that swells and shrinks.
uniform vec3 color = vec3(0.01, 0.04, 0.08);       // The floors' colour.
uniform vec3 trim_color = vec3(0.9, 0.42, 0.08);   // The colour of their rims.
uniform vec3 core_color = vec3(0.85, 0.78, 0.68);  // The colour of the small spheres.

float radius2 = packing + breath * sin(0.4 * t);

// `trap` is how near to the middle the point's orbit comes.
float fractal(vec3 p, out float trap) {
    float stretch = 1.0;
    vec3 cell;
    trap = 1e9;
    for (int i = 0; i < iterations; i++) {
        p = repeatGrid(p, vec3(2.0), cell);
        trap = min(trap, dot(p, p));
        p = invertSphere(p, radius2, stretch);
    }
    return 0.35 * abs(p.y) / stretch;
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    m.color = mix(core_color, trim_color, smoothstep(0.05, 0.3, trap));
    m.color = mix(m.color, color, smoothstep(0.5, 0.53, trap));
    m.roughness = 0.35;
}
