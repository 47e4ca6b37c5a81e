// Finds the surface of each cell of the light grid. The result is its guide. The second is the ray that
// arrives there, as long as half a pixel is wide; and the lobes to sample, negated inside glass.
#include "../lib/scatter.glsl"
#include "../lib/contact.glsl"
#include "guide.glsl"

uniform sampler2D cones;
uniform bool isSpecular;

const int MAX_SHARP_SEGMENTS = 8;

vec4 runPass(ivec2 cell) {
    Hit hit = trace(cameraRay(middleOf(cell, GRID_BLOCK)), texelFetch(cones, cell * GRID_BLOCK / 4, 0).x);
    int kinds = DIFFUSE;
    float roughness = 1.0;
#if GLOSSY
    // The specular layer follows mirrors and clear glass, to the first surface that scatters.
    Path path = cameraPath(hit.ray), unused;
    int depth = 0;
    do {
        Material m = materialAt(hit, path);
        Lobes lobes = lobesOf(m, path, m.normal);
        bool scatters = strength(lobes.diffuse) > 0.05 && depth > 0;
        float specular = strength(lobes.reflection + lobes.refraction);
        if (isSpecular) {
            kinds = scatters ? DIFFUSE | SPECULAR : isRough(m) && specular > 0.0 ? SPECULAR : 0;
            roughness = scatters ? 1.0 : m.roughness;
        }
        if (!isSpecular || !hit.found || scatters || isRough(m) || specular == 0.0) break;
        path = sharpPath(path, m, hit, lobes, unused);
        hit = nextHit(hit, path);
    } while (++depth < MAX_SHARP_SEGMENTS);
    if (path.isInside) kinds = -kinds;
#endif
    if (!hit.found) kinds = 0;
    secondResult = vec4(hit.ray * hit.size, kinds);
    float shade = isSpecular ? 1.0 : contactVisibility(hit);
    return kinds == 0 ? vec4(hit.position, 0.0) : packGuide(hit.position, hit.normal, roughness, shade);
}
