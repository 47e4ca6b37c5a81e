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

// Steps miss the bottom of a dip, which would show as bands. This feels for it, to and fro.
float glowAlong(vec3 from, vec3 ray, vec4 dip) {
#if GLOW
    if (dip.y < 3.0 * glowReach()) {
        float step = -0.6 * dip.y;
        int probes = 0;
        do {
            float t = clamp(dip.x + step, 0.0, dip.z), d = stride * fieldDistance(from + ray * t);
            step *= d < dip.y ? 0.6 : -0.7;
            if (d < dip.y) dip.xy = vec2(t, d);
        } while (++probes < 7);
    }
#endif
    return glowIn(dip);
}
