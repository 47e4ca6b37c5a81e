// From linear light to what a screen can show. Like srgb.glsl, it may be in a program twice: see develop.glsl.
#ifndef HAS_TONE_MAP
#define HAS_TONE_MAP
#include "srgb.glsl"

// Leaves dark colours as they are and eases bright ones towards 1. Light far past white spills into
// the other channels, as on film.
vec3 toneMap(vec3 light) {
    light = max(light, 0.0);
    light += 0.06 * max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
    return light * inversesqrt(light * light + 1.0);
}
#endif
