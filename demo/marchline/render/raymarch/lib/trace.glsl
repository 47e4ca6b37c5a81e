// Sphere tracing. Loops test at their end: llvmpipe runs a whole turn after a test at the top.
//
// A pass chooses how its rays step with two macros. Whether a ray that brushes a surface hits it
// depends on where its steps happen to fall, so EXACT rays stop only at fixed depths a pixel apart,
// and find the same hit from any start. With LEAPS, rays step ahead where that is nearly safe.
#include "camera.glsl"
#include "glow.glsl"

const int MAX_STEPS = 256;
const float GENTLE = 0.3;  // a change in the field, over the step that made it

struct Hit {
    bool found;  // if not, the rest is still finite, and no further away than `far`
    vec3 ray, position, normal;
    float t;      // the distance along the ray
    float size;   // half a pixel there
    float steps;  // that plain sphere tracing takes to get there, as a smooth number
    float glow;   // from 0 to 1
};

// What a ray has seen so far.
struct March {
    float t, d;        // where it is, and the field there
    float step, last;  // the step that led there, and the field before it
    float steps;
    vec2 closest;   // t and d, where the field was least
    vec4 approach;  // that glows most
};

// The field's value shows only near a surface, in glow, in step counts, and `within` some distance.
float shownWithin(float within) {
#if GLOW
    if (glow_intensity > 0.0) within = max(within, glowReach());
#endif
#if COUNTS_STEPS
    if (occlusion_steps > 0.0) within = far;
#endif
    return within / stride;
}

float safeDistance(vec3 p, float within) {
    return stride * fieldBound(p, shownWithin(max(within, 4.0 * footprint * distance(p, eye))));
}

float safeDistance(vec3 p) {
    return safeDistance(p, 0.0);
}

// The same for a ray's next step, which may pass copies that stay `radius` half pixels from it.
float safeStep(vec3 from, vec3 ray, float t, float radius) {
    return stride * fieldAlong(from + ray * t, ray, shownWithin(radius * footprint * t), radius * footprint / stride);
}

// Where rays start: just off the eye, so that a pixel's footprint is never zero.
float nearPlane() {
    return 1e-4 * targetDistance;
}

// The steps that sphere tracing takes over a stretch: the integral of 1 / distance, from its ends.
float stepsOver(float stretch, float before, float after) {
    float mean = (0.5 * (before + after) + 2.0 * sqrt(before * after)) / 3.0;  // near the log mean
    return stretch / mean;
}

// How much of a distance the rays within `radius` may skip. They must see for themselves whatever
// glows, and can share a step count only while their paths are alike.
float skippable(float d, float radius) {
#if GLOW
    d -= glowReach();
#endif
#if COUNTS_STEPS
    d -= 2.0 * radius;
#endif
    return d;
}

// Two unit vectors square to a third, and that (Duff et al., Building an Orthonormal Basis, Revisited).
mat3 basisAround(vec3 z) {
    float side = z.z < 0.0 ? -1.0 : 1.0, k = -1.0 / (side + z.z), xy = z.x * z.y * k;
    return mat3(vec3(side + z.x * z.x * k, xy, -z.x), vec3(xy, side + z.y * z.y * k, -z.y), z);
}

// How fast the field grows away from the latest hit: below 1 where it underestimates the distance.
float fieldSlope = 1.0;

// The normal at p, where the field is `size`: from three taps round the ray, just behind p.
vec3 normalAt(vec3 p, vec3 ray, float size) {
    mat3 basis = basisAround(ray);
    vec3 sum = vec3(0.0), corner = vec3(1.0, 0.0, 0.5);
    p -= ray * size;
    int taps = 0;
    do {
        sum += corner * (safeDistance(p + size * corner.x * basis[0] + size * corner.y * basis[1]) - size);
        corner.xy = mat2(-0.5, 0.866025, -0.866025, -0.5) * corner.xy;
    } while (++taps < 3);
    fieldSlope = length(sum) / (1.5 * size);
    return normalize(basis * vec3(sum.xy, -sum.z - 1e-6 * size));
}

// The same anywhere, from the corners of a tetrahedron, each `reach` from p on every axis.
vec3 gradientAt(vec3 p, vec3 fallback, float reach) {
    vec3 sum = 1e-6 * reach * fallback, corner = vec3(1.0, -1.0, -1.0);
    int taps = 0;
    do {
        sum += corner * fieldBound(p + reach * corner, 6.0 * reach);
        corner = taps == 2 ? vec3(1.0) : corner.zxy;
    } while (++taps < 4);
    return normalize(sum);
}

// The next of the depths at which exact rays stop. They are about a pixel apart.
float snappedDepth(float t) {
    float gap = 2.0 * footprint * intBitsToFloat(floatBitsToInt(t) & 0x7FF00000);
    return floor(t / gap + 1.002) * gap;
}

March marchFrom(float t) {
    return March(t, HUGE, 0.0, HUGE, 0.0, vec2(HUGE), NO_APPROACH);
}

// Moves a ray to t, where the field is d.
void advance(inout March m, float t, float d) {
    m = March(t, d, t - m.t, m.d, m.steps, m.closest, m.approach);
#if COUNTS_STEPS
    float size = footprint * t;
    m.steps += stepsOver(m.step, max(min(m.last, 1.5 * m.step + d), size), max(d, size));
#endif
#if GLOW
    if (d < min(m.last, m.closest.y)) m.closest = vec2(t, d);
    m.approach = brighter(m.approach, vec4(m.closest, t, d));
#endif
}

// How far a ray can go through an empty sphere, from `aside` of its middle; negative from outside.
// These two lines stay just under sqrt(radius^2 - aside^2).
float halfChord(float radius, float aside) {
    return min(2.0 * (radius - aside), radius - aside * 0.334);
}

// What a ray has learnt for the rays within `radius` half pixels of it; or, with none, from another.
struct Beam {
    float radius;
    vec2 start;   // how far they can go before they could hit; and the steps to there
    vec2 gap;     // the ends of the longest stretch beyond that in which they cannot either
    bool grazed;  // whether it passed an edge, which they may hit
};

const vec2 NO_GAP = vec2(0.0);

float pastGap(float t, vec2 gap) {
    return t > gap.x ? max(t, gap.y) : t;
}

// Marches until the field is half a pixel, or to `end`.
void march(vec3 from, vec3 ray, float end, inout March m, inout Beam beam) {
    float next = EXACT == 1 ? snappedDepth(m.t) : m.t, size;
    int steps = 0;
    vec2 stretch = vec2(0.0);
    bool isClear = true;
    do {
        float t = min(next, end), d = safeStep(from, ray, t, beam.radius + 1.2);
        advance(m, t, d);
        size = footprint * t;
        float aside = beam.radius * size, radius = aside + 1.2 * size;
        float room = halfChord(skippable(d, radius) - size, aside);
        beam.grazed = beam.grazed || (d > m.last && m.last < radius);
        isClear = isClear && room > 0.0;
        if (isClear) beam.start = vec2(t + room, COUNTS_STEPS == 1 ? m.steps + room / d : 0.0);
        // A step past copies says nothing of what is behind, so a stretch never grows backwards.
        stretch = vec2(stretch.y > t - min(room, m.step) ? stretch.x : t, t + room);
        bool isLonger = !isClear && stretch.y - stretch.x > beam.gap.y - beam.gap.x;
        // Glow and step counts depend on the whole way, so rays with those skip nothing.
        if (GLOW + COUNTS_STEPS == 0 && beam.radius > 0.0 && isLonger) beam.gap = stretch;

        // The field changes gently along a grazing surface, and in a fractal that underestimates.
        // After such a step, a leap goes up to a pixel further.
        bool leaps = LEAPS == 1 && abs(m.last - d) < GENTLE * m.step;
        float sure = EXACT == 1 ? t - size + d : t + d;
        next = sure + (leaps ? clamp((1.0 / GENTLE - 1.0) * d - 0.6 / GENTLE * size, 0.0, 2.0 * size) : 0.0);
        if (beam.radius == 0.0 && d >= size && pastGap(sure, beam.gap) > sure) {
            next = beam.gap.y;
            m.d = HUGE;  // as at a start, since the slope over the gap means nothing
        }
        if (EXACT == 1) next = snappedDepth(next);
    } while (m.d >= size && m.t < end && ++steps < MAX_STEPS);
}

// Over-relaxed sphere tracing, for rays that leave a surface. It oversteps, most where the field grows,
// and comes back if that leaves a gap. x: where the field falls below `width` times t; y: the place
// before that. Both are `end` for a miss.
vec2 marchRelaxed(vec3 from, vec3 ray, float t, float end, float width) {
    float d = 0.0, step = 0.0, before;
    int steps = 0;
    do {
        float next = safeDistance(from + ray * (t + step));
        bool touches = step <= d + max(next, 0.0);
        before = t;
        t += touches ? step : 0.0;
        step = touches ? next * clamp(0.3 + 1.5 * next * (1.0 / max(d, 1e-20)), 1.0, 2.0) : d;
        d = touches ? next : d;
    } while (d >= width * t && t + d < end && ++steps < MAX_STEPS);
    return d >= width * t && t + d >= end ? vec2(end) : vec2(t, before);
}

// The width of a path tracer's rays. It fattens a lamp, and so brightens it, so it must not go on
// growing as pictures shrink.
float pathWidth = min(footprint, 1.0 / 600.0);

// Back along the last step, to where the field is just half a pixel. An exact ray looks again, a
// pixel back, so that the answer does not depend on the steps that it took.
float refinedDepth(vec3 from, vec3 ray, March m) {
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

// Steps miss the very closest approach, which would show as bands. This searches for it, to and fro.
float glowAlong(vec3 from, vec3 ray, vec4 approach) {
#if GLOW
    if (approach.y < 3.0 * glowReach()) {
        float step = -0.6 * approach.y;
        int probes = 0;
        do {
            float t = clamp(approach.x + step, 0.0, approach.z), d = safeDistance(from + ray * t);
            step *= d < approach.y ? 0.6 : -0.7;
            if (d < approach.y) approach.xy = vec2(t, d);
        } while (++probes < 7);
    }
#endif
    return glowOf(approach);
}

// The surface at which a march has stopped.
Hit hitOf(vec3 from, vec3 ray, float end, March m) {
    bool found = m.t < end;
#if PATHS && BOUNCES && !EXACT
    float t = m.t, size = footprint * t;
#else
    float t = found ? refinedDepth(from, ray, m) : end, size = footprint * t;
#endif
#if BOUNCES && (EXACT || PATHS)
    // Bounced light shows every crease, and there are samples enough to keep them sharp.
    if (EXACT == 1 && found) t += 0.5 * size;
    vec3 p = from + ray * t, normal = gradientAt(p, -ray, 0.25 * size);
#else
    vec3 p = from + ray * t, normal = normalAt(p, ray, size);
#endif
    return Hit(found, ray, p, normal, t, size, m.steps, glowAlong(from, ray, m.approach));
}

// The first surface along a ray from the eye, beyond t.
Hit trace(vec3 ray, float t, vec2 gap) {
    March m = marchFrom(t);
    Beam beam = Beam(0.0, vec2(0.0), gap, false);
    march(eye, ray, far, m, beam);
    return hitOf(eye, ray, far, m);
}

Hit trace(vec3 ray, float t) {
    return trace(ray, t, NO_GAP);
}

// Where rays leave a surface: a pixel above it.
vec3 lifted(Hit hit) {
    return hit.position + 2.0 * hit.size * hit.normal;
}

// The first surface along a ray from another, on either side of it. Footprints go by the path's whole
// length. A ray that is not `wanted` costs a single step.
Hit traceFrom(Hit last, vec3 ray, bool wanted) {
    float before = last.size / footprint, end = wanted ? before + far : before;
    last.normal *= sign(dot(ray, last.normal));
    vec3 from = lifted(last) - before * ray;
    March m = marchFrom(before + (BOUNCES == 1 ? 0.0 : 4.0 * last.size));
    m.d = 0.0;  // no glow from the surface that it leaves
#if PATHS && BOUNCES
    m.t = marchRelaxed(from, ray, m.t, end, pathWidth).x;
#else
    // The last steps are plain ones, which refinedDepth() needs. Glow needs them all.
    if (GLOW == 0 || glow_intensity == 0.0) m.t = marchRelaxed(from, ray, m.t, end, footprint).y;
    Beam unused = Beam(0.0, vec2(0.0), NO_GAP, false);
    march(from, ray, end, m, unused);
#endif
    Hit hit = hitOf(from, ray, end, m);
    hit.t = hit.found ? hit.t - before : far;
    return hit;
}
