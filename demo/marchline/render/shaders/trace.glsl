// Sphere tracing. Loops test at their end: llvmpipe runs a whole turn after a test at the top.
#include "../../glsl/settings/look.glsl"
#include "glow.glsl"
#include "rays.glsl"

const int MAX_STEPS = 256;
const float GENTLE = 0.3;  // a change in the field, over the step that made it

struct Hit {
    float t;       // the distance along the ray, or MISS
    vec3 normal;
    float effort;  // the steps that plain sphere tracing takes to get here, as a smooth number
    float glow;    // from 0 to 1
    vec2 clear;    // how far the rays beside this one can go before they could hit; and the effort
    bool grazed;   // whether it passed an edge, which those rays may have hit
};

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

// How much of a distance is left for the rays within `radius` to skip. They must see for
// themselves whatever glows, and can share an effort only while their paths are alike.
float spare(float d, float radius) {
#if GLOW
    d -= glowReach();
#endif
#if EFFORT
    d -= 2.0 * radius;
#endif
    return d;
}

// The normal at p, where the field is `size`: from three taps round the ray, just behind p.
vec3 normalAt(vec3 p, vec3 ray, float size) {
    // Two unit vectors square to the ray (Duff et al., Building an Orthonormal Basis, Revisited).
    float side = ray.z < 0.0 ? -1.0 : 1.0, k = -1.0 / (side + ray.z), xy = ray.x * ray.y * k;
    vec3 u = vec3(side + ray.x * ray.x * k, xy, -ray.x);
    vec3 v = vec3(xy, side + ray.y * ray.y * k, -ray.y);
    vec3 sum = vec3(0.0), corner = vec3(1.0, 0.0, 0.5);
    p -= ray * size;
    int taps = 0;
    do {
        sum += corner * (safeDistance(p + size * corner.x * u + size * corner.y * v) - size);
        corner.xy = mat2(-0.5, 0.866025, -0.866025, -0.5) * corner.xy;
    } while (++taps < 3);
    return normalize(sum.x * u + sum.y * v - (sum.z + 1e-6 * size) * ray);
}

// Whether a ray that brushes a surface hits it depends on where its steps happen to fall. Exact
// rays therefore stop only at fixed stations a pixel apart, and find the same hit from any start.
float stationAfter(float t) {
    float gap = 2.0 * footprint * intBitsToFloat(floatBitsToInt(t) & 0x7FF00000);
    return floor(t / gap + 1.002) * gap;
}

// Hasty rays instead step ahead, by at most a pixel, where the field has twice changed only gently:
// along a grazing surface, or in a fractal whose function underestimates.
float hastyStep(float d, float size) {
    return clamp((d - 0.6 * size) / GENTLE, d, d + 2.0 * size);
}

// What a ray has seen so far.
struct March {
    float t, d;        // where it is, and the field there
    float step, last;  // the step that led there, and the field before it
    float effort;
    vec2 closest;      // t and d, where the field was least
    vec4 dip;          // that glows most
};

March marchFrom(float t) {
    return March(t, MISS, 0.0, MISS, 0.0, vec2(MISS), NO_DIP);
}

void advance(inout March m, float t, float d) {
    m = March(t, d, t - m.t, m.d, m.effort, m.closest, m.dip);
#if EFFORT
    float size = footprint * t;
    m.effort += effortOf(m.step, max(min(m.last, 1.5 * m.step + d), size), max(d, size));
#endif
#if GLOW
    if (d < min(m.last, m.closest.y)) m.closest = vec2(t, d);
    m.dip = brighter(m.dip, vec4(m.closest, t, d));
#endif
}

// Back along the last step, to where the field is just half a pixel. An exact ray looks again, a
// pixel back, so that the answer does not depend on the steps that it took.
float landing(vec3 from, vec3 ray, March m) {
    float size = footprint * m.t, most = max(m.step, size);
#if EXACT
    m.step = 2.0 * size;
    // A function that overestimates can leave it deep inside.
    most = min(m.step + 2.0 * max(-m.d, 0.0), 0.5 * m.t);
    m.last = safeDistance(from + ray * (m.t - m.step));
#endif
    float slope = (m.last - m.d) / max(m.step, 1e-3 * size);
    return m.t - clamp((size - m.d) / clamp(slope, 1e-3, 1.0), 0.0, most);
}

// Steps miss the bottom of a dip, which would show as bands. This feels for it, to and fro.
float glowAlong(vec3 from, vec3 ray, vec4 dip) {
#if GLOW
    if (dip.y < 3.0 * glowReach()) {
        float step = -0.6 * dip.y;
        int probes = 0;
        do {
            float t = clamp(dip.x + step, 0.0, dip.z), d = safeDistance(from + ray * t);
            step *= d < dip.y ? 0.6 : -0.7;
            if (d < dip.y) dip.xy = vec2(t, d);
        } while (++probes < 7);
    }
#endif
    return glowIn(dip);
}

// Marches from t to where the field is half a pixel. `before` is how far the light has already
// come, for a reflection. The rays beside this one are within `beside` half pixels of it.
Hit trace(vec3 from, vec3 ray, float t, float before, float beside) {
    vec2 clear = vec2(t, 0.0);
    from -= before * ray;
    t += before;
    March m = marchFrom(t);
    if (before > 0.0) m.d = 0.0;  // a reflection gets no glow from the surface that it leaves
    float next = EXACT == 1 ? stationAfter(t) : t, size;
    int steps = 0;
    bool wide = true, gentle = false, grazed = false;
    do {
        t = next;
        float d = safeDistance(from + ray * t);
        advance(m, t, d);
        size = footprint * t;
        bool wasGentle = gentle;
        gentle = abs(m.last - d) < GENTLE * m.step;
        float radius = (1.2 + beside) * size, room = spare(d, radius) - radius;
        grazed = grazed || (d > m.last && m.last < radius);
        wide = wide && room > 0.0;
        if (wide) clear = vec2(t + room, m.effort + room / d);
        next = t + (HASTY == 1 && gentle && wasGentle ? hastyStep(d, size) : d);
        if (EXACT == 1) next = stationAfter(t - size + d);
    } while (m.d >= size && t < far && ++steps < MAX_STEPS);
    t = landing(from, ray, m);
    vec3 normal = normalAt(from + ray * t, ray, size);
    return Hit(t < far ? t - before : MISS, normal, m.effort, glowAlong(from, ray, m.dip), clear, grazed);
}
