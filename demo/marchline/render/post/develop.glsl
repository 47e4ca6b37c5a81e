// Ends the last pass over the picture, whose runPass() is renamed: tone map, fade, sRGB and dither.
#include "tone.glsl"
#undef runPass

uniform float fade;
uniform float dither;  // one step of the output

vec4 runPass(ivec2 pixel) {
    vec3 light = undeveloped(pixel).rgb;
    vec3 code = toSrgb(clamp(IS_FINAL == 1 ? light : toneMap(light), 0.0, 1.0));
    // Just under one step of even noise, so that gradients show no bands.
    float noise = fract(dot(vec2(pixel & 1023), vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(fade * code + 0.9 * dither * noise, 1.0);
}
