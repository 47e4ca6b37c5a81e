// A temple of mirrors round a furnace, which rebuilds itself as space turns between its folds.
// camera:
//   position: [0.45 + 0.7 * sin(0.19 * t), 0.2 + 0.5 * cos(0.13 * t), 2.05]
//   target: [0, 0, 0]
//   fov: 60
//   roll: 20 + 3 * t
// look:
//   far: 9
//   sun: {direction: [-0.3, 0.75, 0.6], color: [0.9, 0.95, 1], intensity: 2.2}
//   ambient: {color: [0.15, 0.5, 1], ground: [0.5, 0.1, 0.6], intensity: 0.35}
//   sky:
//     zenith: [0.001, 0.001, 0.008]
//     horizon: [0.03, 0.006, 0.04]
//     ground: [0.001, 0.001, 0.008]
//     halo: 0
//   shadows: {reach: 1}
//   occlusion: {radius: 0.12}

#include "fractals"
#include "shapes"

uniform int iterations = 4;                       // [0, 10] How many times space is folded.
uniform float scale = 3.0;                        // [1.5, 3.5] How much smaller each copy is.
uniform vec3 offset = vec3(0.8, 0.8, 0.8);        // [0, 1.2] The corner that copies shrink to.
uniform vec3 angles = vec3(-8.0, -13.0, 9.0);     // [-90, 90] Degrees about x, y, z at each fold.
uniform float sway = 9.0;                         // [0, 60] How far those drift with time.
uniform vec3 color = vec3(0.01, 0.03, 0.15);      // The walls' colour.
uniform vec3 tip_color = vec3(0.45, 0.6, 0.7);    // The colour of the edges.
uniform vec3 core_color = vec3(1.0, 0.05, 0.06);  // The light within.
uniform mat3 rotation;                            // From kaleidoscope.py.

// `trap` is how near to the middle the point's orbit comes.
float fractal(vec3 p, out float trap) {
    vec3 shift = (scale - 1.0) * offset;
    float size = 1.0;
    trap = dot(p, p);
    for (int i = 0; i < iterations; i++) {
        p = scale * foldOctahedral(p);
        p.z = foldAt(p.z, 0.5 * shift.z);  // one more mirror puts a copy on each edge
        p = rotation * (p - shift);
        size /= scale;
        if (i == 0) trap = min(trap, dot(p, p));
    }
    return box(p, offset) * size;
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    m.color = mix(color, tip_color, smoothstep(0.6, 1.4, trap));
    // Walls are lit as if by a flame in the middle.
    float heat = max(1.0 - length(p), 0.0) * (1.0 - 0.7 * dot(m.normal, p) / (length(p) + 0.01));
    m.emission = core_color * heat * heat * heat * 12.0;
    m.roughness = 0.55;
}
