// Light where a ray passes close to a surface and goes on.
#include "../../glsl/settings/look.glsl"
#include "rays.glsl"

// A dip is two places on a ray, each as its distance along it and the field there: xy where the ray
// came close, and zw where it had drawn away again.
const vec4 NO_DIP = vec4(MISS);

float glowReach() {
    return 4.0 * glow_radius;
}

// Glow is what a ray loses by drawing away, so the surface that it hits adds none.
float glowIn(vec4 dip) {
    vec2 closeness = max(1.0 - dip.yw / glowReach(), 0.0);
    closeness *= closeness;
    return closeness.x * closeness.x - closeness.y * closeness.y;
}

vec4 brighter(vec4 dip, vec4 later) {
    return later.w > later.y && glowIn(later) >= glowIn(dip) ? later : dip;
}
