// A pixel's own rays, where the scouts cannot stand in for them. They start where their scout left
// off, and borrow what they can of its neighbours' shadow and occlusion.
#include "shading.glsl"
#include "notes.glsl"
#include "output.glsl"

uniform sampler2D sifted, notes;
uniform ivec2 lastCell;
uniform vec2 spoke;   // from the pixel's centre to the first of four samples, a quarter turn apart
uniform vec2 jitter;  // from the pixel's centre to where rayThrough() aims

// The notes of the four scouts round a pixel, one in each component.
struct Neighbours {
    vec4 clearance, openness, phase;
    vec4 solid, sunward;  // bilinear weights, or 0
};

Neighbours neighboursOf(ivec2 pixel) {
    ivec2 own = pixel >> 1, other = clamp(own + 2 * (pixel & 1) - 1, ivec2(0), lastCell);
    mat4 n = transpose(mat4(
        texelFetch(notes, own, 0), texelFetch(notes, ivec2(other.x, own.y), 0),
        texelFetch(notes, ivec2(own.x, other.y), 0), texelFetch(notes, other, 0)));
    vec4 kind = n[3] - DOUBTFUL * step(0.9 * DOUBTFUL, n[3]), weights = vec4(9, 3, 3, 1) / 16.0;
    return Neighbours(n[0], n[1], n[2], weights * step(0.5 * SOLID, kind),
                      weights * step(SOLID + 0.5 * SUNWARD, kind));
}

const float KNOWN = 0.25, AGREE = 0.005, LONE = 0.003, UNKNOWN = 0.25, XAO = 1.0;

// The clearance to the sun and the openness at a hit.
vec2 visibilityAt(Hit hit, vec3 p, Neighbours near, bool plain) {
    vec4 gap = 100.0 * (fract(near.phase + 1.5 - phaseOf(hit.t)) - 0.5), alike = 1.0 / (1.0 + gap * gap);
    vec4 shares = near.solid * alike, sunShares = near.sunward * alike;
    float found = dot(shares, vec4(1.0)), known = dot(sunShares, vec4(1.0));
    // With no sunward neighbour it is most likely in a crease, and dark.
    float clearance = (dot(sunShares, near.clearance) + UNKNOWN * 1e-4) / (known + 1e-4);
    bool agreed = dot(sunShares, abs(near.clearance - clearance)) < AGREE * known;
    float size = footprint * hit.t, reach = hit.t < MISS ? shadows_reach : 0.0;
#if CAREFUL
    bool borrows = agreed && known > KNOWN;
    float own = sunClearanceAt(p, hit.normal, size, borrows ? min(NEAR_FIELD * size, reach) : reach).x;
    return vec2(borrows ? min(clearance, own) : own, XAO > 0.0 ? opennessAt(p, hit.normal) : (dot(shares, near.openness) + 1e-3) / (found + 1e-3));
#else
    // Rough surfaces hide a borrowed shadow's blur; plain ones show it. A thin rail has no neighbours.
    bool borrows = plain ? agreed : found > LONE;
    float own = sunClearanceAt(p, hit.normal, size, borrows ? 0.0 : reach).x;
    return vec2(borrows ? clearance : own, (dot(shares, near.openness) + 1e-3) / (found + 1e-3));
#endif
}

vec4 runPass(ivec2 pixel) {
    vec4 block = texelFetch(sifted, (pixel - origin) >> 1, 0);
    if (block.x == MISS) LEAVE;
    Neighbours near = neighboursOf(pixel - origin);
    float count = FOURS == 1 ? block.z : 1.0, done = 0.0;
    vec2 offset = count > 2.0 ? spoke : count > 1.0 ? vec2(0.25) : jitter;
    vec4 sum = vec4(0.0);
    do {
        vec3 ray = normalize(rayThrough(vec2(pixel) + (FOURS == 1 ? offset - jitter : vec2(0.0))));
        offset = count > 2.0 ? vec2(-offset.y, offset.x) : -offset;
        Hit hit = trace(eye, ray, block.x, 0.0, 0.0);
        hit.effort += block.y;
        vec3 p = eye + ray * min(hit.t, far);
        vec2 visibility = visibilityAt(hit, p, near, block.w > 0.0);
        sum += withStars(shade(hit, p, ray, visibility.x, visibility.y), ray);
    } while (FOURS == 1 && ++done < count);
    return written(exposed(sum / count), pixel);
}
