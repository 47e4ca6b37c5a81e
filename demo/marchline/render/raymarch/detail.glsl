// A pixel's own ray, where its block cannot be interpolated. It starts where the coarse ray left off.
#include "lib/radiance.glsl"
#include "neighbours.glsl"

uniform float weight;

// The block's coarse ray passed through a corner of this pixel, so it is a second sample, which
// smooths edges. It may not move the pixel far, or thin lines and small holes would fade.
vec4 antialiased(vec4 light, vec3 corner) {
    vec3 most = light.rgb + 0.05, change = clamp(corner - min(light.rgb, 1.0), -most, most);
    return EXACT == 1 || HAS_SHARP_SKY && light.a == 0.0 ? light : light + vec4(0.2 * change, 0.0);
}

vec4 runPass(ivec2 pixel) {
    Neighbours near = neighboursOf(pixel);
    if (near.blockClass == 0.0) SKIP_PIXEL;
    seedRandom(pixel, 0);
    Hit hit = trace(cameraRay(vec2(pixel)), near.start.x, near.start.zw);
    hit.steps += near.start.y;
    float borrowed;
    bool trusted = borrowSun(near, hit, borrowed);
    // A single sample's near field is just the shadow ray's first step.
    Visibility seen = visibilityAt(hit, trusted ? float(EXACT) * nearFieldOf(hit) : shadows_reach);
    if (trusted) seen.sun = min(seen.sun, borrowed);
    return weight * withStars(antialiased(radiance(hit, seen), near.light), hit.ray);
}
