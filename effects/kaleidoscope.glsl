// A fractal of mirrors, which grows and crumbles as space turns between its folds.
// camera:
//   position: [2.9 * sin(0.15 * t + 0.5), 1.1 * cos(0.11 * t), 2.9 * cos(0.15 * t + 0.5)]
//   target: [0, 0, 0]
//   fov: 46
// look:
//   far: 6
//   sun: {direction: [-0.45, 0.7, 0.55], intensity: 2.6}
//   ambient: {color: [0.4, 0.7, 1], ground: [0.5, 0.15, 0.6], intensity: 0.5}
//   sky: {zenith: [0.002, 0.002, 0.015], horizon: [0.035, 0.015, 0.1], ground: [0, 0.08, 0.12]}
//   shadows: {reach: 1.2}

#include "palette"
#include "shapes"

uniform int iterations = 7;                       // [0, 14] How many times space is folded.
uniform float scale = 1.9;                        // [1.4, 3] How much smaller each copy is.
uniform vec3 offset = vec3(1.0, 0.55, 0.2);       // [0, 1.5] The point that copies shrink towards.
uniform vec3 angles = vec3(0.0, 0.0, 0.0);        // [-90, 90] Degrees about x, y, z between folds.
uniform float sway = 16.0;                        // [0, 60] How far those drift with time.
uniform vec3 color = vec3(0.02, 0.45, 0.55);      // The body's colour.
uniform vec3 tip_color = vec3(1.0, 0.7, 0.3);     // The colour of the tips.
uniform vec3 core_color = vec3(0.8, 0.03, 0.25);  // The colour in the hollows.
uniform mat3 rotation;                            // From kaleidoscope.py.

// `trap` is how near to the middle the point's orbit comes.
float fractal(vec3 p, out float trap) {
    float size = 1.0;
    trap = dot(p, p);
    for (int i = 0; i < iterations; i++) {
        // Sorting the coordinates' sizes folds space in all nine mirrors of a cube.
        p = abs(p);
        p.xy = vec2(max(p.x, p.y), min(p.x, p.y));
        p.xz = vec2(max(p.x, p.z), min(p.x, p.z));
        p.yz = vec2(max(p.y, p.z), min(p.y, p.z));
        p = rotation * (scale * p - (scale - 1.0) * offset);
        size /= scale;
        if (i < 4) trap = min(trap, dot(p, p));
    }
    return box(p, vec3(1.0)) * size;
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    m.color = ramp(trap / dot(offset, offset), core_color, color, tip_color);
    m.roughness = 0.35;
}
