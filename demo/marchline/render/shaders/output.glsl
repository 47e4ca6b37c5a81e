// What a pass writes: weighted linear light or, when nothing else is to be done, the final colour.
#include "tone.glsl"

uniform float weight;

vec4 written(vec4 light, ivec2 pixel) {
    return FINISHES == 1 ? dithered(toSrgb(toneMap(light.rgb)), pixel) : weight * light;
}
