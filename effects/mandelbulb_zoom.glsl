// A dive into the Mandelbulb, to a magnification of 10^30.
// camera: {fov: 55}
// look:
//   far: 6
//   sun: {intensity: 3.4}
//   ambient: {color: [0.3, 0.55, 1], ground: [0.5, 0.12, 0.12], intensity: 0.45}
//   sky: {zenith: [0.05, 0.14, 0.22], horizon: [0.03, 0.1, 0.18], ground: [0.002, 0.005, 0.025]}
//   fog: {density: 0.2}
//   shadows: {reach: 0.8}
//   occlusion: {radius: 0.05}

#include "palette"

uniform float depth = -1.0;  // [0, 30] The magnification's power of ten; -1 dives by itself.
uniform int dive = 0;        // [0, 5] Which of the stored dives to take.
uniform int iterations = 8;  // [5, 12] How fine the detail is, at every depth.

uniform vec3 color = vec3(0.0, 0.09, 0.2);       // The body's colour.
uniform vec3 tip_color = vec3(1.0, 0.55, 0.2);   // The colour of the buds.
uniform vec3 core_color = vec3(1.0, 0.2, 0.02);  // The colour of the light in the hollows.
uniform float core_light = 4.0;    // [0, 8] How brightly it shines.
uniform float core_height = 0.79;  // [0.6, 1.1] Where it lies, from the hollows up to the buds.

uniform vec3 target = vec3(0.0);       // A dive of your own, as `marchline dive` prints it.
uniform vec3 target_rest = vec3(0.0);  // The digits of it that `target` cannot hold.
uniform float deepest = 24.0;          // [0, 30] The depth at which that dive stops.

// From mandelbulb_zoom.py. A state is a point of an orbit, and in w its slope along p. The first
// four give the state after the steps that all points in view share, as a quadratic in p.
uniform vec4 constant;
uniform mat3x4 linear;
uniform mat3x4 squares;
uniform mat3x4 products;
uniform mat4x3 toBulb;  // from p to the bulb's own space
uniform vec3 rest;      // the digits that its offset lacks, for `marchline dive` to branch from
uniform float unit;     // the length there of one unit here
uniform float grown;    // how far the last step's detail has grown in, from 0 to 1

const float ESCAPED = 4.0;  // the squared radius past which an orbit never returns

vec4 skipSharedSteps(vec3 p) {
    // The small terms are summed first, so that they are rounded to the large one's precision once.
    return constant + (linear * p + squares * (p * p) + products * (p * p.yzx));
}

// The square of x + y k i, given k^2. The result's y too is in units of k.
vec2 squared(vec2 z, float k2) {
    return vec2(z.x * z.x - k2 * z.y * z.y, 2.0 * z.x * z.y);
}

// One step of z^8 + c. Three complex squarings multiply an angle by eight.
vec4 iterate(vec4 z, vec3 c) {
    float q2 = dot(z.xz, z.xz) + 1e-30, r2 = q2 + z.y * z.y;
    vec2 polar = squared(squared(squared(vec2(z.y, 1.0), q2), q2), q2);
    vec2 across = polar.y * sqrt(q2) * squared(squared(squared(z.zx, 1.0) / q2, 1.0), 1.0);
    vec3 raised = vec3(across.y, polar.x, across.x);
    // The usual gain would let rays leap through walls near the axis, where the stretch round it
    // is far greater, and in hollows, where it falls towards 0.
    float gain = max(8.0 * r2 * r2 * r2 * sqrt(r2), max(4.0 * abs(polar.y), 2.0));
    return vec4(raised + c, gain * z.w + unit);
}

float estimate(vec4 z) {
    float r2 = dot(z.xyz, z.xyz);
    return 0.25 * log(r2 + 1e-30) * sqrt(r2) / z.w;
}

// When the shared steps gain one, so does the whole orbit. Fading its last step in hides that.
float sdf(vec3 p) {
    vec3 c = toBulb * vec4(p, 1.0);
    vec4 z = skipSharedSteps(p), before;
    int i = 0;
    do {
        before = z;
        z = iterate(z, c);
    } while (++i < iterations && dot(z.xyz, z.xyz) < ESCAPED);
    // Not a mix by 1, in which a huge first estimate would round the second to 0.
    float d = i < iterations ? estimate(z) : mix(estimate(before), estimate(z), grown);
    return min(d, 1.0);  // from afar the estimate is too long
}

// How much a step counts for shapes of about this size: 0.9 at best, and 0 from 20 times off.
// Going by size and not by the step's number is what keeps the colours alike at every depth.
float shareOf(float slope, float size) {
    float ratio = slope * size;
    return max(2.0 * ratio / (1.0 + ratio * ratio) - 0.1, 0.0);
}

// An orbit's radius at each step says how high the point lies on the shapes of that step's size:
// about 1.1 on a bud, and 0.7 in a hollow.
void surface(vec3 p, inout Material m) {
    vec3 c = toBulb * vec4(p, 1.0);
    vec4 z = skipSharedSteps(p);
    vec2 heights = vec2(0.0), shares = vec2(0.05);  // on large shapes, and on small ones
    float heat = 0.0, sunk = 0.0;
    for (int i = 0; i <= 5; i++) {
        // The oldest step fades out as the newest fades in.
        float present = i == 0 ? 1.0 - grown : i == 5 ? grown : 1.0;
        // A ray stops short by part of a pixel, which adds to the radius and blurs what it says.
        float blur = min(z.w * m.pixel, 0.5);
        float radius = min(length(z.xyz) - 0.6 * blur, 1.2), off = (radius - core_height) / 0.04;
        vec2 share = vec2(shareOf(z.w, 0.33), shareOf(z.w, 0.04)) * present * (1.0 - 2.0 * blur);
        heights += share * (radius - 0.9);
        shares += share;
        heat = max(heat, (share.x + share.y) / (1.0 + off * off));
        sunk = max(sunk, present * (1.0 - smoothstep(0.65, 0.9, length(z.xyz))));
        z = dot(z.xyz, z.xyz) < ESCAPED ? iterate(z, c) : vec4(z.xyz, 1e9);  // no more shares
    }
    float bud = clamp(dot(heights / shares, vec2(3.8, 2.2)), 0.0, 1.0) * (1.0 - 0.75 * sunk);
    m.color = ramp(bud, 0.15 * color, color, tip_color);
    vec3 ember = mix(core_color * core_color, core_color, min(heat, 1.0));  // deeper as it cools
    // Far more of the whole bulb is hollow than of any part, so it is dimmed to match.
    m.emission = core_light * heat * heat * ember / (1.0 + 0.7 * unit);
    m.roughness = 0.35 + 0.3 * sunk;
    m.metallic = 0.4 * bud;
}
