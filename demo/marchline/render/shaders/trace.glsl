// Sphere tracing. Loops test at their end: llvmpipe runs a whole turn after a test at the top.
#include "../../glsl/settings/look.glsl"
#include "rays.glsl"
#include "hits.glsl"

const int MAX_STEPS = 256;

float safeDistance(vec3 p) {
    return stride * fieldDistance(p);
}

// Where rays start: just off the eye, so that a pixel's footprint is never zero.
float nearest() {
    return 1e-4 * targetDistance;
}

// The integral of 1 / distance over a step, given the distance at both ends.
float effortOf(float step, float before, float after) {
    float mean = (0.5 * (before + after) + 2.0 * sqrt(before * after)) / 3.0;  // near the log mean
    return step / mean;
}

float glowAt(float distance) {
    float closeness = max(1.0 - distance / (4.0 * glow_radius), 0.0);
    closeness *= closeness;
    return closeness * closeness;
}

// The field's slope at p, where it is d: from a tetrahedron with one corner there and three behind.
vec3 slopeAt(vec3 p, float d, vec3 ray, float size) {
    vec3 u = normalize(cross(ray, abs(ray.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    vec3 v = cross(ray, u);
    vec3 behind = p - ray * size;
    float a = safeDistance(behind + size * u);
    float b = safeDistance(behind + size * (-0.5 * u + 0.866025 * v));
    float c = safeDistance(behind + size * (-0.5 * u - 0.866025 * v));
    float mean = (a + b + c) / 3.0;
    return (a - mean) * u + 0.57735 * (b - c) * v + (d - mean - 1e-6 * size) * ray;
}

// Marches from t until the field is within half a pixel. `before` is how far the light has
// already come, for a reflection. The field's value at the end is left in d; the normal is not set.
Hit trace(vec3 from, vec3 ray, float t, float before, out float d) {
    Hit hit = Hit(MISS, -ray, 0.0, 0.0);
    float step = 0.0, last = MISS, closest = MISS;
    int steps = 0;
    bool arrived;
    do {
        t += step;
        d = safeDistance(from + ray * t);
        float reach = footprint * (before + t);
#if EFFORT
        hit.effort += effortOf(step, max(min(last, far), reach), max(d, reach));
#endif
#if GLOW
        // Glow is what a ray loses by drawing away again, so the surface that it hits adds none.
        closest = min(closest, d);
        hit.glow = max(hit.glow, glowAt(closest) - glowAt(d));
#endif
        arrived = d < reach;
        last = d;
        step = d;
    } while (!arrived && t + step < far && ++steps < MAX_STEPS);
    if (arrived ? t < far : t + step < far) hit.t = t;
    return hit;
}
