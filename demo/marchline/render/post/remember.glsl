// Keeps a filter's picture for its next step. One NaN or infinity would stay and spread.
#include "buffer.glsl"

uniform sampler2D source;
uniform vec4 sourceExtent;
uniform vec2 resolution;

vec4 runPass(ivec2 pixel) {
    vec4 texel = readBuffer(source, sourceExtent, (vec2(pixel) + 0.5) / resolution);
    return mix(clamp(texel, -6e4, 6e4), vec4(0.0), isnan(texel));
}
