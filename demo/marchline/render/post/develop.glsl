// The last pass over the picture: tone map, transition, fade, sRGB and dither.

vec4 runPass(ivec2 pixel) {
    vec2 uv = (vec2(pixel) + 0.5) / resolution;
#if HAS_TRANSITION
    vec3 light = fx0_transition(uv);
#elif PICTURES == 2
    vec3 light = mix(outgoing(uv), incoming(uv), handover);  // a morph's two sets of filters
#else
    vec3 light = shown(texelFetch(incomingPicture, pixel, 0), incomingIsFinal);
#endif
    return dithered(toSrgb(clamp(light, 0.0, 1.0)), pixel);
}
