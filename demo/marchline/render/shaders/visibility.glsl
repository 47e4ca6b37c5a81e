// How much of a light, and of the sky, a surface can see.
#include "trace.glsl"

const int MAX_SHADOW_STEPS = 64;

// The narrowest angle by which a ray to the light clears the scene, over the penumbra's angle.
// `size` is the pixel's footprint at p.
float shadowAt(vec3 p, vec3 normal, float size, vec3 toLight, float reach) {
    p += 2.0 * size * normal;
    float t = 4.0 * size, clearance = shadows_softness;
    int steps = 0;
    do {
        float d = safeDistance(p + toLight * t);
        clearance = min(clearance, d / t);
        t += max(d, 2.0 * size);
    } while (clearance > 0.02 * shadows_softness && t < reach && ++steps < MAX_SHADOW_STEPS);
    return mix(1.0, smoothstep(0.0, shadows_softness, clearance), shadows_strength);
}

float sunlightAt(vec3 p, vec3 normal, float size) {
#if SHADOWS
    bool faces = dot(normal, sun_direction) > 0.0;
    return shadowAt(p, normal, size, sun_direction, faces ? shadows_reach : 0.0);
#else
    return 1.0;
#endif
}

// Compares the field along the normal with what it would be over open ground.
float opennessAt(vec3 p, vec3 normal) {
    float closed = 0.0;
#if OCCLUSION
    float height = 0.2 * occlusion_radius, weight = 0.45;
    for (int i = 0; i < 3; i++) {
        closed += weight * clamp(1.0 - fieldDistance(p + normal * height) / height, 0.0, 1.0);
        height *= 2.236;
        weight *= 0.72;
    }
#endif
    return clamp(1.0 - occlusion_strength * closed, 0.0, 1.0);
}
