// Light where a ray passes close to a surface and goes on.
#include "../../../glsl/settings/look.glsl"

const float HUGE = 1e30;

// An approach is two places on a ray, each as its distance along it and the field there: xy where
// the ray came closest to a surface, and zw where it had drawn away again.
const vec4 NO_APPROACH = vec4(HUGE);

float glowReach() {
    return 4.0 * glow_radius;
}

// Glow is the closeness that a ray loses by drawing away, so the surface that it hits adds none.
float glowOf(vec4 approach) {
    vec2 closeness = max(1.0 - approach.yw / glowReach(), 0.0);
    closeness *= closeness;
    return closeness.x * closeness.x - closeness.y * closeness.y;
}

vec4 brighter(vec4 approach, vec4 later) {
    return later.w > later.y && glowOf(later) >= glowOf(approach) ? later : approach;
}
