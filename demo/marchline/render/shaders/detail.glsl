// A pixel's own rays, where the scouts cannot stand in for them. They start where their scout left
// off, and borrow what they can of its neighbours' shadow and occlusion.
#include "shading.glsl"
#include "notes.glsl"
#include "output.glsl"

uniform sampler2D sifted, notes, starts;
uniform vec4 scoutsExtent;
uniform vec2 scoutsTexel;
uniform vec2 spoke;   // from the pixel's centre to the first of four samples, a quarter turn apart
uniform vec2 jitter;  // from the pixel's centre to where rayThrough() aims

// The notes of the four scouts round a pixel, one in each component.
struct Neighbours {
    vec4 clearance, openness, phase;
    vec4 solid, sunward;  // bilinear weights, or 0
};

// `place` is the pixel's centre in the scouts' textures, which are unfiltered: llvmpipe samples
// those twice as fast as it fetches a texel.
Neighbours neighboursOf(ivec2 pixel, vec2 place) {
    vec2 other = min(place + (vec2(pixel & 1) - 0.5) * scoutsTexel, scoutsExtent.zw);
    mat4 n = transpose(mat4(
        textureLod(notes, place, 0.0), textureLod(notes, vec2(other.x, place.y), 0.0),
        textureLod(notes, vec2(place.x, other.y), 0.0), textureLod(notes, other, 0.0)));
    vec4 kind = n[3] - DOUBTFUL * step(0.9 * DOUBTFUL, n[3]), weights = vec4(9, 3, 3, 1) / 16.0;
    return Neighbours(n[0], n[1], n[2], weights * step(0.5 * SOLID, kind),
                      weights * step(SOLID + 0.5 * SUNWARD, kind));
}

// The clearance to the sun, and the openness, at a hit.
vec2 visibilityAt(Hit hit, vec3 p, Neighbours near, bool plain) {
    // A neighbour counts for less the further its depth is from the hit's.
    vec4 gap = 100.0 * (fract(near.phase + 1.5 - phaseOf(hit.t)) - 0.5);
    vec4 alike = 1.0 / (1.0 + gap * gap), shares = near.solid * alike, sunShares = near.sunward * alike;
    float found = dot(shares, vec4(1.0)), known = dot(sunShares, vec4(1.0));
    // With no sunward neighbour, it is most likely in a crease.
    float clearance = (dot(sunShares, near.clearance) + 0.25e-4) / (known + 1e-4);
    float spread = dot(sunShares, abs(near.clearance - clearance));
    bool agreed = spread < 0.005 * known;
    float size = footprint * hit.t, reach = hit.t < MISS ? shadows_reach : 0.0;
#if EXACT
    // Only the far part of a shadow ray is borrowed, where the doubt times the light at stake is
    // small. That spares the rays that leave at a grazing angle, which are the slowest.
    float facing = dot(hit.normal, sun_direction), doubt = (spread + 0.01) / (known + 0.01);
    bool edgeOn = dot(hit.normal, eye - p) < 0.15 * hit.t * facing;
    bool borrows = !edgeOn && (plain ? agreed : doubt * facing < 0.02);
    float nearField = min(NEAR_FIELD * size * min(4.0 * facing, 1.0), reach);
    float own = sunClearanceAt(hit, p, size, borrows ? nearField : reach).x;
    return vec2(borrows ? min(clearance, own) : own, opennessAt(p, hit.normal));
#else
    // Rough surfaces hide a borrowed shadow's blur; plain ones show it. A thin rail has no neighbours.
    bool borrows = plain ? agreed : found > 0.003;
    float own = sunClearanceAt(hit, p, size, borrows ? 0.0 : reach).x;
    // A scout that lands just in a crease finds it open, and would leave a bead. The darker count more.
    shares /= 0.1 + near.openness * near.openness;
    float openness = (dot(shares, near.openness) + 1e-3) / (dot(shares, vec4(1.0)) + 1e-3);
    return vec2(borrows ? clearance : own, openness);
#endif
}

vec4 runPass(ivec2 pixel) {
    float verdict = texelFetch(sifted, (pixel - origin) >> 1, 0).a;
    if (verdict < WANTED) LEAVE;
    vec2 place = (vec2(pixel - origin) + 0.5) * 0.5 * scoutsTexel;
    // A masked pixel may still ride along with its neighbours, so give it nowhere to go.
    vec2 start = verdict < WANTED ? vec2(far) : textureLod(starts, place, 0.0).xy;
    Neighbours near = neighboursOf(pixel - origin, place);
    vec4 sum = vec4(0.0);
    vec2 offset = spoke;
    int count = 0;
    do {
        vec3 ray = normalize(rayThrough(vec2(pixel) + (SAMPLES > 1 ? offset - jitter : vec2(0.0))));
        Hit hit = trace(eye, ray, start.x, 0.0, 0.0);
        hit.effort += start.y;
        vec3 p = eye + ray * min(hit.t, far);
        vec2 visibility = visibilityAt(hit, p, near, verdict == PLAIN);
        sum += withStars(shade(hit, p, ray, visibility.x, visibility.y), ray);
        offset = vec2(-offset.y, offset.x);
    } while (++count < SAMPLES);
    return written(exposed(sum / float(SAMPLES)), pixel);
}
