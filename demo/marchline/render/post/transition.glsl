// What a transition can read: both shots, tone-mapped, in linear light.
#include "buffer.glsl"
#include "tone.glsl"
#include "handover.glsl"

uniform sampler2D incomingPicture, outgoingPicture;
uniform vec4 incomingPictureExtent, outgoingPictureExtent;
uniform bool incomingIsFinal, outgoingIsFinal;  // whether its colours are final, and need no tone map
uniform vec2 resolution;
uniform float aspect;

vec3 shown(vec4 texel, bool isFinal) {
    return isFinal ? texel.rgb : toneMap(texel.rgb);
}

vec3 incoming(vec2 uv) {
    return shown(readBuffer(incomingPicture, incomingPictureExtent, uv), incomingIsFinal);
}

vec3 outgoing(vec2 uv) {
    return shown(readBuffer(outgoingPicture, outgoingPictureExtent, uv), outgoingIsFinal);
}

float incomingDepth(vec2 uv) {
    return depthOf(readBuffer(incomingPicture, incomingPictureExtent, uv));
}

float outgoingDepth(vec2 uv) {
    return depthOf(readBuffer(outgoingPicture, outgoingPictureExtent, uv));
}
