// A pixel's own ray, where its block cannot be interpolated. It starts where the coarse ray left off.
#include "lib/radiance.glsl"
#include "neighbours.glsl"

uniform float weight;

vec4 runPass(ivec2 pixel) {
    Neighbours near = neighboursOf(pixel);
    if (near.blockClass == 0.0) SKIP_PIXEL;
    seedRandom(pixel, 0);
    Hit hit = trace(cameraRay(vec2(pixel)), near.start.x, near.start.zw);
    hit.steps += near.start.y;
    float borrowed;
    bool trusted = borrowSun(near, hit, borrowed);
    // A single sample's near field is just the shadow ray's first step.
    float own = sunVisibility(hit, trusted ? float(EXACT) * nearFieldOf(hit) : shadows_reach).x;
    Visibility seen = Visibility(trusted ? min(own, borrowed) : own, ambientVisibility(hit));
    return weight * withStars(radiance(hit, seen), hit.ray);
}
