// What a filter can read.
#include "buffer.glsl"
#include "srgb.glsl"

uniform sampler2D source;
uniform vec4 sourceExtent;
uniform vec2 resolution;   // of the buffer being drawn
uniform vec2 pictureSize;
uniform float aspect;
uniform vec3 sunOnScreen;  // xy: its uv; z: its cosine to the view's axis
uniform sampler2D memory;
uniform float elapsed;     // seconds since the picture in the memory

vec3 picture(vec2 uv) {
    return readBuffer(source, sourceExtent, uv).rgb;
}

vec3 previous(vec2 uv) {
    return textureLod(memory, uv, 0.0).rgb;
}

float depth(vec2 uv) {
    return depthOf(readBuffer(source, sourceExtent, uv));
}
