// What a pixel's own rays can borrow from the scouts round it.
#include "visibility.glsl"
#include "notes.glsl"

uniform sampler2D sifted, notes, starts;
uniform vec4 scoutsExtent;
uniform vec2 scoutsTexel;

// The vectors hold the notes of four scouts, one in each component.
struct Neighbours {
    float verdict;  // on the pixel's own block
    vec2 start;     // how far its rays can go before they could hit; and the effort
    vec4 clearance, openness, phase;
    vec4 solid, sunward;  // bilinear weights, or 0
};

// The notes are unfiltered: llvmpipe samples such a texture twice as fast as it fetches a texel.
Neighbours neighboursOf(ivec2 pixel) {
    pixel -= origin;
    vec2 place = (vec2(pixel) + 0.5) * 0.5 * scoutsTexel;
    vec2 other = min(place + (vec2(pixel & 1) - 0.5) * scoutsTexel, scoutsExtent.zw);
    float verdict = texelFetch(sifted, pixel >> 1, 0).a;
    // A masked pixel may still ride along with its neighbours, so give it nowhere to go.
    vec2 start = verdict < WANTED ? vec2(far) : textureLod(starts, place, 0.0).xy;
    mat4 n = transpose(mat4(
        textureLod(notes, place, 0.0), textureLod(notes, vec2(other.x, place.y), 0.0),
        textureLod(notes, vec2(place.x, other.y), 0.0), textureLod(notes, other, 0.0)));
    vec4 kind = n[3] - DOUBTFUL * step(0.9 * DOUBTFUL, n[3]), weights = vec4(9, 3, 3, 1) / 16.0;
    return Neighbours(verdict, start, n[0], n[1], n[2], weights * step(0.5 * SOLID, kind),
                      weights * step(SOLID + 0.5 * SUNWARD, kind));
}

// A neighbour counts for less the further its depth is from the hit's.
vec4 likeness(Neighbours near, Hit hit) {
    vec4 gap = 100.0 * (fract(near.phase + 1.5 - phaseOf(hit.t)) - 0.5);
    return 1.0 / (1.0 + gap * gap);
}

// The neighbours' clearance to the sun: over the whole way or, for an exact ray, the far field.
struct Loan {
    float clearance;
    bool trusted;
};

Loan loanTo(Hit hit, vec3 ray, Neighbours near) {
    vec4 alike = likeness(near, hit), shares = near.sunward * alike;
    float known = dot(shares, vec4(1.0));
    // With no sunward neighbour, it is most likely in a crease.
    float clearance = (dot(shares, near.clearance) + 0.25e-4) / (known + 1e-4);
    float spread = dot(shares, abs(near.clearance - clearance));
    // Rough surfaces hide a borrowed shadow's blur; plain ones show it.
    bool agreed = spread < 0.005 * known, plain = near.verdict == PLAIN;
#if EXACT
    // The doubt times the light at stake must be small. That spares the rays that leave at a
    // grazing angle, which are the slowest.
    float facing = dot(hit.normal, sun_direction), doubt = (spread + 0.01) / (known + 0.01);
    bool edgeOn = -dot(hit.normal, ray) < 0.15 * facing;
    return Loan(clearance, !edgeOn && (plain ? agreed : doubt * facing < 0.02));
#else
    return Loan(clearance, plain ? agreed : dot(near.solid, alike) > 0.003);  // a thin rail has none
#endif
}

// The part of the way to the sun that an exact ray cannot borrow: less where little light is at stake.
float nearFieldOf(vec3 normal, float size) {
    return min(NEAR_FIELD * size * min(4.0 * dot(normal, sun_direction), 1.0), shadows_reach);
}
