// Follows a Shadertoy shader, and calls it. AS_LIGHT decodes its colours, with ALPHA for its alpha.
uniform float marchlineWeight = 1.0;

vec4 runPass(ivec2 pixel) {
    vec4 color = vec4(0.0);
    marchlineZeroGlobals();
    fx0_mainImage(color, gl_FragCoord.xy + marchlineShift);
#if AS_LIGHT
    vec3 code = mix(clamp(color.rgb, 0.0, 1.0), vec3(0.0), isnan(color.rgb));
    color = vec4(marchlineWeight * fromSrgb(code), ALPHA);
#endif
    return color;
}
