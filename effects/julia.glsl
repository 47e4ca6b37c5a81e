// A quaternion Julia set, pulled like toffee as its constant wanders.
// camera:
//   position: [1.3 * sin(0.21 * t + 0.3), 0.3 + 0.9 * cos(0.13 * t), 2.6]
//   target: [0, 0, 0]
//   fov: 42
// look:
//   far: 6
//   sun: {direction: [-0.3, 0.7, 0.65], color: [1, 0.95, 0.88], intensity: 2.6}
//   ambient: {color: [0.5, 0.85, 1], ground: [0.3, 0.4, 0.45], intensity: 0.6}
//   sky:
//     zenith: [0.03, 0.15, 0.17]
//     horizon: [0.002, 0.03, 0.035]
//     ground: [0, 0.003, 0.006]
//     halo: 0
//   shadows: {reach: 1.5}

#include "clock"
#include "fractals"
#include "palette"
#include "shapes"

uniform int iterations = 9;                        // [1, 24] How fine the strands are.
uniform vec4 seed = vec4(-0.45, 0.55, 0.2, 0.0);   // [-1, 1] The constant c in z * z + c.
uniform float wander = 0.16;                       // [0, 0.5] How far it drifts with time.
uniform float slice = 0.0;                         // [-1, 1] Where we are in the fourth dimension.
uniform vec3 color = vec3(0.85, 0.04, 0.03);       // The strands' colour.
uniform vec3 tip_color = vec3(1.0, 0.68, 0.35);    // The colour of their edges.
uniform vec3 core_color = vec3(0.08, 0.005, 0.1);  // The colour of their cores.

vec4 c = seed + wander * sin(t * vec4(0.41, 0.29, 0.37, 0.53));

// `trap` is how near to the middle the point's orbit comes.
float fractal(vec3 p, out float trap) {
    vec4 z = vec4(p, slice);
    float r2 = dot(z, z), slope2 = 1.0;  // both squared, so the loop needs no root
    trap = r2;
    int i = 0;
    do {
        slope2 *= 4.0 * r2 + 0.02;  // a little more, or the estimate blows up where z is 0
        z = squareQuaternion(z, r2) + c;
        r2 = dot(z, z);
        trap = min(trap, r2);
    } while (++i < iterations && r2 < 16.0);
    // From afar the estimate is too long, so rays head for the sphere that holds the set.
    float toBound = length(p) - 0.5 - sqrt(0.25 + length(c));
    return toBound > 0.5 ? toBound : min(escapeDistance(r2, sqrt(slope2)), 0.5);
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    m.color = ramp(1.2 * trap, core_color, color, tip_color);
    m.roughness = 0.25;
}
