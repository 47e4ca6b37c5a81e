// Stretches the finished picture over its place in the window.
#include "buffer.glsl"

uniform sampler2D source;
uniform vec4 sourceExtent;
uniform vec2 sourceSize;
uniform vec4 viewport;

vec4 runPass(ivec2 pixel) {
    vec2 uv = (vec2(pixel) + 0.5 - viewport.xy) / viewport.zw;
#if SOFTWARE
    return readBuffer(source, sourceExtent, uv);  // the time is better spent on more rays
#else
    return readSharply(source, sourceExtent, sourceSize, uv);
#endif
}
