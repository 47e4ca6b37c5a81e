// A flight down the tunnels of a Menger sponge: a cube with its middle thirds bored out.
// camera:
//   position: [0.1 * sin(0.4 * t), 0.1 * cos(0.31 * t), 1.2 - 0.3 * t]
//   target: [0.45 * cos(0.21 * t), 0.25 * sin(0.17 * t), 0.2 - 0.3 * t]
//   roll: 12 + 4 * t
//   fov: 75
// look:
//   far: 8
//   sun: {direction: [0.3, 0.35, -0.8], color: [1, 0.9, 0.75], intensity: 3}
//   ambient: {color: [0.35, 0.55, 1], ground: [0.05, 0.06, 0.15], intensity: 0.22}
//   sky: {zenith: [0.02, 0.04, 0.1], horizon: [0.8, 0.85, 0.9], ground: [0.02, 0.04, 0.1], halo: 0}
//   shadows: {reach: 1}
//   occlusion: {radius: 0.2}
//   fog: {density: 0.015}

#include "clock"
#include "shapes"

uniform int iterations = 4;                       // [0, 7] How many sizes of hole there are.
uniform float hole = 1.0;                         // [0.6, 1.5] Their width, in thirds of a cube.
uniform bool endless = true;                      // Fills space, instead of one cube 2 wide.
uniform vec3 color = vec3(0.75, 0.74, 0.72);      // The walls' colour.
uniform vec3 hole_color = vec3(1.0, 0.02, 0.01);  // The light in the small holes.

// `trap` is the size of the hole whose wall is nearest, from 0 (largest) to 1 (smallest).
float fractal(vec3 p, out float trap) {
    float d = endless ? -1.0 : box(p, vec3(1.0)), cube = 2.0;
    trap = 0.0;
    for (int i = 0; i < iterations; i++) {
        vec3 q = abs(p - cube * roundEven(p / cube));
        // A point is in one of three crossing shafts when two of its coordinates are small.
        float median = max(min(q.x, q.y), min(max(q.x, q.y), q.z));
        float shaft = hole * cube / 6.0 - median;
        if (shaft > d) trap = float(i + 1) / float(iterations);
        d = max(d, shaft);
        cube /= 3.0;
    }
    return d;
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    float depth = smoothstep(0.5, 0.75, trap);
    float wave = smoothstep(-0.6, 1.0, sin(3.5 * p.z + 3.0 * t));  // light runs down the tunnel
    m.color = mix(color, 0.3 * hole_color, depth);
    m.emission = depth * wave * (4.0 * trap - 2.0) * hole_color;
    m.roughness = 0.7;
}
