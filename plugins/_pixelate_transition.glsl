// The picture coarsens into blocks, which sharpen again as the next shot.
#include "_blocks.glsl"

uniform float rows = 12.0;  // [2, 100] Blocks in the picture's height, half way.

vec3 transition(vec2 uv) {
    float coarseness = 1.0 - abs(2.0 * handover - 1.0), share = smoothstep(0.35, 0.65, handover);
    float side = max(round(coarseness * coarseness * resolution.y / max(rows, 1.0)), 1.0);
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        vec2 at = blockTap(uv, side, tap);
        sum += mix(outgoing(at), incoming(at), share);
    }
    return sum / float(TAPS * TAPS);
}
