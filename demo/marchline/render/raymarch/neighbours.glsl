// What a pixel's own rays can borrow from the four coarse rays round it.
#include "lib/visibility.glsl"
#include "gbuffer.glsl"

// The vectors hold one coarse ray in each component.
struct Neighbours {
    vec3 light;        // of the pixel's own block
    float blockClass;
    vec4 start;        // its beam's start and gap
    vec4 sun, depth;
    vec4 solid, sunward;  // bilinear weights, or 0
};

Neighbours neighboursOf(ivec2 pixel) {
    vec2 own = coarsePlace(pixel);
    vec2 other = min(own + (vec2(pixel & 1) - 0.5) * classesTexel, classesExtent.zw);
    vec4 block = blockOf(pixel);
    mat4 n = transpose(mat4(
        textureLod(coarseSurfaces, own, 0.0), textureLod(coarseSurfaces, vec2(other.x, own.y), 0.0),
        textureLod(coarseSurfaces, vec2(own.x, other.y), 0.0), textureLod(coarseSurfaces, other, 0.0)));
    // A masked pixel may still run beside its neighbours, so give it nowhere to go.
    vec4 start = block.a == 0.0 || n[3].x > 0.0 ? vec4(far) : textureLod(coarseStarts, own, 0.0);
    vec4 flags = n[2] - FINE_DETAIL * step(0.9 * FINE_DETAIL, n[2]), weights = vec4(9, 3, 3, 1) / 16.0;
    return Neighbours(block.rgb, block.a, start, n[0], n[1], weights * step(0.5 * SOLID, flags),
                      weights * step(SOLID + 0.5 * SUNWARD, flags));
}

// A neighbour counts for less the further its depth is from the hit's.
vec4 depthWeights(Neighbours near, Hit hit) {
    vec4 gap = 100.0 * (fract(near.depth + 1.5 - depthCode(hit.t)) - 0.5);
    return 1.0 / (1.0 + gap * gap);
}

// The neighbours' sun visibility beyond the near field. Returns whether it can be trusted.
bool borrowSun(Neighbours near, Hit hit, out float sun) {
    vec4 alike = depthWeights(near, hit), shares = near.sunward * alike;
    float known = dot(shares, vec4(1.0));
    // With no sunward neighbour, it is most likely in a crease.
    sun = (dot(shares, near.sun) + 0.25e-4) / (known + 1e-4);
    float spread = dot(shares, abs(near.sun - sun));
    // Rough surfaces hide a borrowed shadow's blur; flat ones show it.
    bool agreed = spread < 0.005 * known, isFlat = near.blockClass < UNEVEN_SURFACE;
#if EXACT
    // The doubt times the light at stake must be small. That spares the rays that leave at a
    // grazing angle, which are the slowest.
    float facing = dot(hit.normal, sun_direction), doubt = (spread + 0.01) / (known + 0.01);
    bool edgeOn = -dot(hit.normal, hit.ray) < 0.15 * facing;
    return !edgeOn && (isFlat ? agreed : doubt * facing < 0.02);
#else
    return isFlat ? agreed : dot(near.solid, alike) > 0.003;  // a thin rail has no neighbour
#endif
}

// The part of the way to the sun that an exact ray cannot borrow: less where little light is at stake.
float nearFieldOf(Hit hit) {
    return min(nearField * hit.size * min(4.0 * dot(hit.normal, sun_direction), 1.0), shadows_reach);
}
