// Follows a Shadertoy shader, and calls it.
uniform float marchlineWeight;

vec4 runPass(ivec2 pixel) {
    vec4 color = vec4(0.0);
    marchlineZeroGlobals();
    fx0_mainImage(color, gl_FragCoord.xy + marchlineShift);
    vec3 code = mix(clamp(color.rgb, 0.0, 1.0), vec3(0.0), isnan(color.rgb));
#if FOR_NUMBERS
    return color;
#elif FOR_LIGHT
    return vec4(fromSrgb(code), 1.0);
#elif FOR_SAMPLE
    return vec4(marchlineWeight * fromSrgb(code), 0.0);  // alpha is inverse depth
#elif FOR_SCREEN
    return vec4(marchlineWeight * code, 1.0);
#endif
}
