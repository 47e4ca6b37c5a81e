// Each pixel's ray, from where the cones left off to its hit.
#include "trace.glsl"

uniform sampler2D cones;

vec4 runPass(ivec2 pixel) {
#if BLOCK
    vec2 start = texelFetch(cones, pixel / BLOCK, 0).xy;
#else
    vec2 start = vec2(nearest(), 0.0);
#endif
#if !EFFORT
    if (start.x >= far) LEAVE(NO_HIT);
#endif
    vec3 ray = normalize(rayThrough(vec2(origin + pixel)));
    float d;
    Hit hit = trace(eye, ray, start.x, 0.0, d);
    hit.effort += start.y;
#if !EFFORT
    if (hit.t == MISS && hit.glow == 0.0) LEAVE(NO_HIT);
#endif
    if (hit.t < MISS) hit.normal = slopeAt(eye + ray * hit.t, d, ray, footprint * hit.t);
    return packHit(hit);
}
