// From linear light to what a screen can show.
#include "srgb.glsl"

uniform float fade;
uniform float dither;  // one step of the output

// Leaves dark colours as they are and eases bright ones towards 1. Light far past white spills into
// the other channels, as on film.
vec3 toneMap(vec3 light) {
    light = max(light, 0.0);
    light += 0.06 * max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
    return light * inversesqrt(light * light + 1.0);
}

// Fades an sRGB colour, with just under one step of even noise so that gradients show no bands.
vec4 dithered(vec3 code, ivec2 pixel) {
    float noise = fract(dot(vec2(pixel & 1023), vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(fade * code + 0.9 * dither * noise, 1.0);
}
