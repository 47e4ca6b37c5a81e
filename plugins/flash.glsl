// Burns out to a colour, cuts, and lets the glare die away. Bright parts burn first and longest.
uniform vec3 color = vec3(1.0);  // The colour of the glare.
uniform float peak = 0.1;        // [0.01, 0.99] When the cut comes, as a share of the time.
uniform float strength = 1.0;    // [0, 1] At 1 the glare hides the cut altogether.

vec3 transition(vec2 uv) {
    float cut = clamp(peak, 1e-3, 1.0 - 1e-3);
    float ramp = min(handover / cut, (1.0 - handover) / (1.0 - cut));
    float glare = clamp(strength, 0.0, 1.0) * ramp * ramp;
    vec3 shot = handover < cut ? outgoing(uv) : incoming(uv);
    vec3 boost = 6.0 * glare * color * shot;
    vec3 burnt = (shot + boost) / (1.0 + boost);
    return mix(burnt, color, glare * glare);
}
