// How much light gets along a straight way: past solids, and through glass and volumes.
#include "glass.glsl"
#include "random.glsl"

const int VOLUME_SHADOW_STEPS = 20;

// With `blocks`, anything opaque stops it. Without, those are left to a soft shadow ray.
vec3 throughSolids(vec3 p, vec3 toLight, float size, float reach, bool blocks) {
#if GLASS
    // The inner loop only finds the next boundary. What happens there costs more than a step.
    const int AIR = 0, CLEAR_SOLID = 1, OPAQUE_SOLID = 2;
    vec3 passed = vec3(1.0), tint = vec3(1.0);
    float t = 0.0, d = 2.0 * size, step = 0.0, last, way;
    int steps = 0, within = AIR;
    do {
        int before = within;
        float entry = t;
        do {
            last = d;
            way = step;
            t += step;
            Surface surface = surfaceNear(p + toLight * t, toLight, size, 0.0);
            d = surface.distance;
            float limit = 0.5 * (size + footprint * t);
            step = max(abs(d), 2.0 * limit);
            within = d >= limit || t >= reach ? AIR : surface.material.transmission > 0.0 ? CLEAR_SOLID : OPAQUE_SOLID;
        } while (++steps < MAX_STEPS && within == before && t < reach);
        passed *= absorbed(tint, t - entry);
        Material m = surfaceNear(p + toLight * t, toLight, size, 0.0).material;
        tint = within == CLEAR_SOLID ? m.color : vec3(1.0);
        // The field's slope on the way in is the cosine of the angle of incidence.
        float reflected = dielectricFresnel(clamp((last - d) / max(way, size), 0.0, 1.0), 1.0 / m.ior);
        if (within == CLEAR_SOLID && before == AIR) passed *= m.transmission * (1.0 - reflected) / (1.0 + reflected);
        if (within == OPAQUE_SOLID && blocks) passed = vec3(0.0);
    } while (t < reach && passed != vec3(0.0) && steps < MAX_STEPS);
    return blocks && t < reach ? vec3(0.0) : passed;
#else
    float before = size / footprint;
    return vec3(marchRelaxed(p - before * toLight, toLight, before, before + reach, 0.5 * pathWidth).x == before + reach);
#endif
}

// Steps lengthen with the way, and `offset` places the sample in each.
float throughVolumes(vec3 p, vec3 toLight, float reach, float offset) {
    float depth = 0.0;
    reach = min(reach, 2.0 * targetDistance);
    int steps = 0;
    do {
        float u = (float(steps) + offset) / float(VOLUME_SHADOW_STEPS);
        depth += fieldVolume(p + toLight * reach * u * u).density * reach * 2.0 * u / float(VOLUME_SHADOW_STEPS);
    } while (reach > 0.0 && depth < 8.0 && ++steps < VOLUME_SHADOW_STEPS);
    return exp(-depth);
}

vec3 transmittance(vec3 p, vec3 toLight, float size, float reach, bool blocks) {
    vec3 passed = vec3(1.0);
    if (blocks || GLASS == 1) passed = throughSolids(p, toLight, size, reach, blocks);
#if VOLUMES
    float offset = blocks ? random() : (float(sampleIndex) + 0.5) / float(sampleCount);
    passed *= throughVolumes(p, toLight, passed == vec3(0.0) ? 0.0 : reach, offset);
#endif
    return mix(vec3(1.0), passed, shadows_strength);
}
