// Hits to linear light.
#include "shading.glsl"

uniform sampler2D hits;
uniform sampler2D light;
uniform ivec2 tileSize;
uniform float weight;

// Sunlight and openness from the nearest four of the light pass's pixels, where they are alike.
vec2 sharedLight(ivec2 pixel, float t) {
    ivec2 last = (tileSize - 1) / 2;
    vec2 sum = vec2(0.0), weights = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        vec4 near = texelFetch(light, min((pixel + ivec2(i & 1, i >> 1)) / 2, last), 0);
        float gap = (min(near.x, 1e3 * t) - t) / (8.0 * footprint * t);
        vec2 share = vec2(0.001 + near.w, 1.0) / (1.0 + gap * gap);
        sum += share * near.yz;
        weights += share;
    }
    return (sum + 1e-6) / (weights + 1e-6);
}

vec4 runPass(ivec2 pixel) {
    Hit hit = unpackHit(texelFetch(hits, pixel - origin, 0));
    vec3 ray = normalize(rayThrough(vec2(pixel)));
#if REFERENCE
    vec2 seen = vec2(1.0);
    if (hit.t < MISS) {
        vec3 p = eye + ray * hit.t;
        seen = vec2(sunlightAt(p, hit.normal, footprint * hit.t), opennessAt(p, hit.normal));
    }
#else
    vec2 seen = sharedLight(pixel - origin, hit.t);
#endif
    return weight * shade(hit, ray, seen);
}
