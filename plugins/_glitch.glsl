// The faults of a broken video signal, for the filter and the transition.
#include "noise"

struct Fault {
    vec2 uv;      // where to read instead
    vec2 split;   // how far red and blue part from green
    float order;  // from 0 to 1, and the same across a block
};

// Bands slip sideways, and blocks jump. They change with each whole `tick`.
Fault faultAt(vec2 uv, float amount, float tick) {
    vec3 frame = hash3(vec3(0.0, 0.0, tick));
    vec3 band = hash3(vec3(1.0, uv.y * (6.0 + 18.0 * frame.x) + frame.y, tick));
    vec3 block = hash3(vec3(2.0 + uv.x * (3.0 + 9.0 * band.z), uv.y * 27.0, tick));
    float slip = step(band.x, 0.6 * amount) * (band.y - 0.5);
    vec2 jump = step(block.x, 0.15 * amount) * (block.yz - 0.5);
    vec2 moved = uv + amount * (vec2(0.3 * slip, 0.0) + 0.2 * jump);
    float split = amount * (0.012 * frame.z + 0.06 * slip + 0.05 * jump.x);
    return Fault(vec2(fract(moved.x), moved.y), vec2(split, 0.0), mix(band.z, block.y, 0.3));
}
