// Stretches the finished picture over its place in the window.
#include "buffer.glsl"

uniform sampler2D source;
uniform vec4 sourceExtent;
uniform vec4 region;

vec4 runPass(ivec2 pixel) {
    return readBuffer(source, sourceExtent, (vec2(pixel) + 0.5 - region.xy) / region.zw);
}
