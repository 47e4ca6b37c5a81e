// A flight over the Mandelbox: a box fold, a sphere fold and a scaling, over and over.
// camera:
//   position: [5 * sin(0.08 * t + 0.5), 5.9 + 0.3 * sin(0.21 * t), 5 * cos(0.08 * t + 0.5)]
//   target: [0, 3.6, 0]
//   fov: 58
//   roll: 8 * sin(0.15 * t + 0.6)
// look:
//   far: 15
//   sun: {direction: [-0.8, 0.5, 0.2], color: [1, 0.7, 0.45], intensity: 2.6}
//   ambient: {color: [0.2, 0.5, 1], ground: [0.1, 0.1, 0.2], intensity: 0.35}
//   sky:
//     zenith: [0, 0, 0.006]
//     horizon: [0.03, 0.03, 0.12]
//     ground: [0, 0.003, 0.015]
//     halo: 0.6
//     stars: 0.5
//   shadows: {reach: 1.5}
//   occlusion: {radius: 0.25}

#include "palette"
#include "shapes"
#include "space"

uniform int iterations = 7;                        // [1, 20] How many times space is folded.
uniform float scale = 2.6;                         // [-3, 3] Its character; keep clear of -1 to 1.
uniform float fold = 1.0;                          // [0.5, 1.5] Half the box fold's width.
uniform float inner = 0.5;                         // [0.1, 1] The sphere fold's inner radius.
uniform vec3 color = vec3(0.5, 0.48, 0.46);        // The hull's colour.
uniform vec3 trim_color = vec3(0.02, 0.03, 0.06);  // The colour round the hollows.
uniform vec3 core_color = vec3(0.02, 0.45, 1.0);   // The light deep within them.

// `trap` is how near to the middle the point's orbit comes.
float fractal(vec3 c, out float trap) {
    vec3 z = c;
    float slope = 1.0;
    trap = 1e9;
    for (int i = 0; i < iterations; i++) {
        z = foldBox(z, fold);
        trap = min(trap, dot(z, z));
        z = scale * foldSphere(z, inner, 1.0, slope) + c;
        slope = abs(scale) * slope + 1.0;
    }
    // No orbit that stays for ever leaves this cube.
    float bound = 2.0 * fold * (scale > 1.0 ? (scale + 1.0) / (scale - 1.0) : 1.0);
    return max((length(z) - 2.0 * bound) / slope, box(c, vec3(bound)));
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    m.color = ramp(sqrt(trap), core_color, trim_color, color);
    m.emission = 2.5 * core_color * (1.0 - smoothstep(0.0, 0.1, trap));
    m.roughness = 0.4;
}
