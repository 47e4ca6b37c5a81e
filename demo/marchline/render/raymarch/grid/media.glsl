// One sample of the media in front of each cell's surface. It adds up to their mean.
#include "../lib/paths.glsl"
#include "sequence.glsl"

uniform sampler2D guides, stretches;
uniform vec2 stretchesTexel;
uniform vec4 stretchesExtent;

// One that holds those of the 3x3 blocks round a cell.
vec2 stretchAt(ivec2 cell) {
    vec2 stretch = vec2(HUGE, 0.0);
#if VOLUMES
    for (int i = 0; i < 9; i++) {
        vec2 uv = (vec2(cell / 2 + ivec2(i % 3, i / 3)) - 0.5) * stretchesTexel;
        vec2 other = textureLod(stretches, min(uv, stretchesExtent.zw), 0.0).xy;
        stretch = vec2(min(stretch.x, other.x), max(stretch.y, other.y));
    }
#endif
    return stretch;
}

vec4 runPass(ivec2 cell) {
    seedRandom(cell, sequence());
    vec3 ray = cameraRay(middleOf(cell, GRID_BLOCK)), p = texelFetch(guides, cell, 0).xyz;
    Hit hit = Hit(false, ray, p, -ray, distance(p, eye), footprint * distance(p, eye), 0.0, 0.0);
    Path path = cameraPath(ray);
    Medium medium = mediumBefore(hit, path, backgroundAlong(ray), stratified(0).xy, stretchAt(cell));
#if BOUNCES
    medium.light.rgb += lightBeyond(Vertex(hit, plainMaterial(-ray, -ray, 0.0), path, medium, vec3(0.0)), 1);
#endif
    return clamp(medium.light, 0.0, 1e4) / float(sampleCount);
}
