// A dive into the Mandelbulb, to a magnification of 10^24.
// camera: {fov: 55}
// look:
//   far: 7
//   sun: {direction: [-0.62, 0.75, 0.2], intensity: 2.8}
//   ambient: {color: [0.3, 0.55, 1], ground: [0.4, 0.15, 0.15], intensity: 0.5}
//   sky: {zenith: [0.004, 0.01, 0.03], horizon: [0.04, 0.11, 0.18], ground: [0.01, 0.03, 0.07]}
//   fog: {density: 0.2}
//   shadows: {reach: 1}
//   occlusion: {radius: 0.05}

#include "palette"

uniform float depth = -1.0;  // [0, 24] The magnification's power of ten; -1 dives by itself.
uniform int dive = 0;        // [0, 3] Which of the stored dives to take.
uniform int iterations = 6;  // [4, 10] How fine the detail is, at every depth.
uniform vec3 color = vec3(0.85, 0.35, 0.06);      // The body's colour.
uniform vec3 tip_color = vec3(0.9, 0.8, 0.6);     // The colour of the buds.
uniform vec3 core_color = vec3(0.2, 0.01, 0.04);  // The colour in the folds.
uniform vec3 target = vec3(0.0);       // A dive of your own, as the search prints it.
uniform vec3 target_rest = vec3(0.0);  // The digits of it that `target` cannot hold.

uniform vec4 series[10];
uniform vec3 centre;
uniform mat3 axes;
uniform float unit;
uniform float blend;

const float ESCAPED = 4.0;

vec2 squared(vec2 z) {
    return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

vec4 skipAhead(vec3 p) {
    return series[0] + (p.x * (series[1] + p.x * series[4] + p.y * series[7])
                      + p.y * (series[2] + p.y * series[5] + p.z * series[8])
                      + p.z * (series[3] + p.z * series[6] + p.x * series[9]));
}

vec4 iterate(vec4 z, vec3 c) {
    float q2 = dot(z.xz, z.xz) + 1e-30, r2 = q2 + z.y * z.y;
    vec2 polar = squared(squared(squared(vec2(z.y, sqrt(q2)))));
    vec2 azimuth = squared(squared(squared(z.zx) / q2));
    float gain = 8.0 * r2 * r2 * r2 * sqrt(r2);
    return vec4(vec3(polar.y * azimuth.y, polar.x, polar.y * azimuth.x) + c, gain * z.w + unit);
}

float estimate(vec4 z) {
    float r2 = dot(z.xyz, z.xyz);
    return 0.25 * log(r2 + 1e-30) * sqrt(r2) / z.w;
}

float sdf(vec3 p) {
    vec3 c = centre + axes * p;
    vec4 z = skipAhead(p), before;
    int i = 0;
    do {
        before = z;
        z = iterate(z, c);
    } while (++i < iterations && dot(z.xyz, z.xyz) < ESCAPED);
    return min(mix(estimate(before), estimate(z), i < iterations ? 1.0 : blend), 1.0);
}

void surface(vec3 p, inout Material m) {
    vec3 c = centre + axes * p;
    vec4 z = skipAhead(p);
    float trap = 2.0;
    for (int i = 1; i <= iterations; i++) {
        if (dot(z.xyz, z.xyz) < ESCAPED) z = iterate(z, c);
        float age = float(i) - blend;
        float weight = smoothstep(0.0, 2.0, age) * (1.0 - smoothstep(float(iterations) - 2.5, float(iterations) - 1.0, age));
        trap = min(trap, mix(2.0, dot(z.xyz, z.xyz), weight));
    }
    m.color = ramp(1.6 * trap - 0.6, core_color, color, tip_color);
    m.roughness = 0.45;
}
