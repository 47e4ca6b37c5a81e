// The picture breaks up, and comes back block by block as the next shot.
#include "_glitch.glsl"

uniform float strength = 1.0;  // [0, 2] How broken it is half way.
uniform float changes = 12.0;  // [1, 60] How many times the faults change.

vec3 transition(vec2 uv) {
    Fault fault = faultAt(uv, strength * 4.0 * handover * (1.0 - handover), handover * changes);
    vec2 at = fault.uv, red = at + fault.split, blue = at - fault.split;
    if (handover > mix(0.2, 0.8, fault.order)) {
        return vec3(incoming(red).r, incoming(at).g, incoming(blue).b);
    }
    return vec3(outgoing(red).r, outgoing(at).g, outgoing(blue).b);
}
