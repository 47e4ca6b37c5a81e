// The Mandelbulb: the Mandelbrot set's rule, with powers taken in spherical coordinates.
// camera:
//   position: [1.1 * sin(0.16 * t + 0.3), 1.25 + 0.4 * sin(0.19 * t), 1.75]
//   target: [0, 0.12, 0]
//   fov: 54
// look:
//   far: 6
//   sun: {direction: [-0.65, 0.6, 0.45], intensity: 3}
//   ambient: {color: [0.15, 0.55, 1], ground: [0.6, 0.1, 0.2], intensity: 0.7}
//   sky:
//     zenith: [0, 0.002, 0.008]
//     horizon: [0.004, 0.035, 0.06]
//     ground: [0, 0.001, 0.004]
//     halo: 0.1
//   shadows: {reach: 1}
//   occlusion: {radius: 0.08}

#include "fractals"
#include "palette"
#include "shapes"

uniform float power = 8.0;                          // [2, 12] [constant] Exponent; 8 is fastest.
uniform int iterations = 6;                         // [1, 16] How fine the detail is.
uniform vec3 color = vec3(0.8, 0.16, 0.02);         // The body's colour.
uniform vec3 tip_color = vec3(0.9, 0.68, 0.38);     // The colour of the buds.
uniform vec3 core_color = vec3(0.06, 0.005, 0.04);  // The colour in the folds.

// `trap` is how near to the middle the point's orbit comes.
float fractal(vec3 c, out float trap) {
    vec3 z = c;
    float r2 = dot(z, z), slope = 1.0, gain;
    trap = r2;
    int i = 0;
    do {
        z = raiseSpherical(z, r2, power, gain) + c;
        slope = power * gain * slope + 1.0;
        r2 = dot(z, z);
        trap = min(trap, r2);
    } while (++i < iterations && r2 < 4.0);
    // From afar the estimate is too long, so rays head for the sphere that holds the set.
    float toBound = length(c) - pow(2.0, 1.0 / (power - 1.0));
    return toBound > 0.9 ? toBound : escapeDistance(r2, slope);
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    m.color = ramp(1.5 * trap - 0.6, core_color, color, tip_color);
    m.roughness = 0.45;
}
