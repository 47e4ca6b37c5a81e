// One path from each cell's surface. It adds up to the mean light, and in alpha its mean square.
// Without AIMS it is a pilot, for cells here and there, and gives where it found its light.
#include "../lib/paths.glsl"
#include "guide.glsl"
#include "sequence.glsl"

uniform sampler2D guides, rays;
uniform vec2 resolution, raysSize;

vec4 runPass(ivec2 pixel) {
    ivec2 cell = AIMS == 1 ? pixel : ivec2((vec2(pixel) + 0.5) / resolution * raysSize);
    vec4 ray = texelFetch(rays, cell, 0);
#if AIMS
    if (ray.w == 0.0) SKIP_PIXEL;
    loadSpots();
#endif
    Guide guide = unpackGuide(texelFetch(guides, cell, 0));
    seedRandom(pixel, sequence());
    float size = length(ray.xyz);
    Hit hit = Hit(true, ray.xyz / size, guide.position, guide.normal, 0.0, size, 0.0, 0.0);
    Path path = cameraPath(hit.ray);
    int kinds = GLOSSY == 1 ? abs(int(ray.w)) : DIFFUSE;
    path.isInside = GLASS == 1 && ray.w < 0.0;
    hidesGlass = path.isInside && (kinds & DIFFUSE) != 0;
    if (kinds == (DIFFUSE | SPECULAR)) path.bounces = max(path.bounces - 1, 1);  // a mirror took one
    path.skipsDiffuse = kinds == SPECULAR;
    Material m = materialAt(hit, path);
    // The fast passes multiply by the lobes' weight again, at their own resolution.
    if (kinds == DIFFUSE) m.color = vec3(1.0), m.ior = 1.0, m.metallic = m.transmission = 0.0;
    Lobes lobes = lobesOf(m, path, m.normal);
    vec3 weight = float(kinds != SPECULAR) * lobes.diffuse + lobes.reflection + lobes.refraction;
    path.throughput = ray.w == 0.0 ? vec3(0.0) : 1.0 / max(weight, 1e-6);
    vec3 light = clamp(lightBeyond(Vertex(hit, m, path, NO_MEDIUM, vec3(0.0)), 0), 0.0, 1e4);
#if AIMS
    light *= min(brightestAllowed() / (strength(light) + 1e-20), 1.0);
#endif
    float brightness = dot(light, vec3(1.0 / 3.0));
    if (AIMS == 0) return vec4(brightest.xyz, ray.w == 0.0 ? 0.0 : sign(brightest.w) * brightness);
    return vec4(light, brightness * brightness) / float(sampleCount);
}
