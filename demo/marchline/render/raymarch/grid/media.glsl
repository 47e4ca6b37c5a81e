// One sample of the media in front of each cell's surface. It adds up to their mean.
#include "../lib/radiance.glsl"
#include "sequence.glsl"

uniform sampler2D guides;

vec4 runPass(ivec2 cell) {
    seedRandom(cell, sequence());
    vec3 ray = cameraRay(middleOf(cell, GRID_BLOCK)), p = texelFetch(guides, cell, 0).xyz;
    Hit hit = Hit(true, ray, p, -ray, distance(p, eye), 0.0, 0.0, 0.0);
    Path path = cameraPath(ray);
    Medium medium = mediumBefore(hit, path, backgroundAlong(ray), stratified.xy);
#if BOUNCES
    scatterIn(medium, hit, path);
    hit = nextHit(hit, path);
    medium.light.rgb += radiance(hit, visibilityAt(hit), path, false);
#endif
    return clamp(medium.light, 0.0, 1e4) / float(sampleCount);
}
