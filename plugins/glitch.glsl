// A broken video signal: bands slip, blocks jump and the colours part.
#include "clock"
#include "_glitch.glsl"

uniform float strength = 0.5;  // [0, 1] How broken it is. Try hit("snare").
uniform float rate = 12.0;     // [1, 60] How many times a second the faults change.

vec3 post(vec2 uv) {
    Fault fault = faultAt(uv, strength, time * rate + 1e-3);
    vec2 at = fault.uv;
    return vec3(picture(at + fault.split).r, picture(at).g, picture(at - fault.split).b);
}
