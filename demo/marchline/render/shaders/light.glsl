// Shadow and occlusion for one pixel of every four.
// x: that pixel's depth; y: its sunlight; z: its openness; w: 1 if it faces the sun.
#include "visibility.glsl"

uniform sampler2D hits;

vec4 runPass(ivec2 cell) {
    ivec2 pixel = 2 * cell;
    Hit hit = unpackHit(texelFetch(hits, pixel, 0));
    if (hit.t == MISS) LEAVE(NO_HIT);
    vec3 p = eye + normalize(rayThrough(vec2(origin + pixel))) * hit.t;
    float sunlight = sunlightAt(p, hit.normal, footprint * hit.t);
    return vec4(hit.t, sunlight, opennessAt(p, hit.normal), dot(hit.normal, sun_direction) > 0.0);
}
