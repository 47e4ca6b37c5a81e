// The tone map by itself, for a filter that works on the screen's colours.
#include "tone.glsl"

uniform sampler2D source;

vec4 runPass(ivec2 pixel) {
    vec4 texel = texelFetch(source, pixel, 0);
    return vec4(toneMap(texel.rgb), texel.a);
}
