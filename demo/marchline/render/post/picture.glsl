// What a filter can read.
#include "buffer.glsl"

uniform sampler2D source;
uniform vec4 sourceExtent;
uniform vec2 resolution;   // of the buffer being drawn
uniform vec2 pictureSize;
uniform float aspect;
uniform vec3 sunOnScreen;  // xy: its uv; z: its cosine to the view's axis

vec3 picture(vec2 uv) {
    return readBuffer(source, sourceExtent, uv).rgb;
}

float depth(vec2 uv) {
    return depthOf(readBuffer(source, sourceExtent, uv));
}
