// Both shots of a transition as one picture; or a lone one, as it is. Either way it is tone-mapped.

vec4 runPass(ivec2 pixel) {
    vec2 uv = (vec2(pixel) + 0.5) / resolution;
#if HAS_TRANSITION
    return vec4(fx0_transition(uv), 0.0);
#elif PICTURES == 2
    return vec4(mix(outgoing(uv), incoming(uv), handover), 0.0);  // a morph's two sets of filters
#else
    return vec4(shown(texelFetch(incomingPicture, pixel, 0), incomingIsFinal), 0.0);
#endif
}
