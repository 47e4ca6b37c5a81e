// Where a path goes on from a surface.
#include "aim.glsl"
#include "glass.glsl"

uniform float bounceShare;  // 1 with bounces, 0 without, and in between during a morph

const float SHARP = 0.1;  // below this roughness, the fast passes reflect and refract sharply

struct Path {
    vec3 throughput;
    vec3 direction;
    bool isInside;  // of glass
    vec3 tint;      // of that glass
    int bounces;    // that are left
    float blur;     // about the angle over which it has been scattered
    bool skipsDiffuse;  // at its next turn
};

Path cameraPath(vec3 ray) {
    return Path(vec3(1.0), ray, false, vec3(1.0), BOUNCES == 1 ? bounces : REFLECTIONS, 0.0, false);
}

// The weight of each way on, for the light that a further ray is to find.
struct Lobes {
    vec3 diffuse, reflection, refraction;
};

Material materialAt(vec3 p, Hit hit) {
    Material m = surfaceAt(p, hit).material;
    m.roughness = clamp(m.roughness, 0.0, 1.0);
    m.metallic = clamp(m.metallic, 0.0, 1.0);
    m.ior = max(m.ior, 1.0);
    if (BOUNCES == 1 && GLOSSY == 0) m.ior = 1.0, m.metallic = 0.0;  // as they are, but now the compiler knows
    m.transmission = GLASS == 1 ? clamp(m.transmission, 0.0, 1.0) * (1.0 - m.metallic) : 0.0;
    m.normal = BENDS_NORMALS == 1 ? normalize(m.normal) : hit.normal;
    return m;
}

bool leavesGlass(Path path, Material m) {
    return path.isInside && m.transmission > 0.0;
}

// A path leaves glass whole, since its share of paint was taken on the way in.
Material materialAt(Hit hit, Path path) {
    // Rays stop short by more the longer their path, and must not miss the paint on a small lamp.
    bool isBounced = BOUNCES == 1 && path.blur > 0.0 && !path.isInside;
    Material m = materialAt(hit.position - (isBounced ? 0.7 * hit.size : 0.0) * hit.normal, hit);
    if (leavesGlass(path, m)) m.transmission = 1.0;
    return m;
}

// Whether the fast passes take its reflection and refraction from the light grid.
bool isRough(Material m) {
    return m.roughness >= SHARP && (BOUNCES == 1 || m.transmission > 0.0);
}

// How much of an opaque surface's reflection is traced. The rest shows the sky.
float mirroredShare(Material m, Path path) {
    float share = BOUNCES == 1 ? bounceShare : reflections * (1.0 - smoothstep(0.2, 0.7, m.roughness));
    return path.bounces > 0 ? share : 0.0;
}

float relativeIndex(Material m, Path path) {
    return path.isInside ? m.ior : 1.0 / m.ior;
}

// `facet` is the normal of the microfacet that the path meets.
Lobes lobesOf(Material m, Path path, vec3 facet) {
    vec3 F = fresnel(m, dot(m.normal, path.direction));
    Lobes lobes = Lobes(vec3(0.0), (1.0 - m.transmission) * mirroredShare(m, path) * F, vec3(0.0));
#if BOUNCES
    lobes.diffuse = mirroredShare(m, path) * diffuseAlbedo(m) * (1.0 - F);
#endif
#if GLASS
    float reflected = dielectricFresnel(abs(dot(facet, path.direction)), relativeIndex(m, path));
    lobes.reflection += m.transmission * reflected;
    lobes.refraction = vec3(m.transmission * (1.0 - reflected));
#endif
    return lobes;
}

// Turns a direction, if need be, to the side of the surface that `normal` is on.
vec3 toSide(vec3 direction, vec3 normal) {
    return direction - 2.0 * min(dot(direction, normal), 0.0) * normal;
}

Path reflectedPath(Path path, Material m, Hit hit, vec3 facet) {
    path.direction = toSide(reflect(path.direction, facet), hit.normal);
    if (m.transmission < 0.5) path.bounces--;
    return path;
}

Path refractedPath(Path path, Material m, Hit hit, vec3 facet) {
    facet = faceforward(facet, path.direction, facet);
    path.direction = toSide(refract(path.direction, facet, relativeIndex(m, path)), -hit.normal);
    path.isInside = !path.isInside;
    path.tint = m.color;
    return path;
}

// The sharp way on that has the greater weight. `other` is the one that has the lesser.
Path sharpPath(Path path, Material m, Hit hit, Lobes lobes, out Path other) {
    Path mirrored = reflectedPath(path, m, hit, m.normal);
    other = refractedPath(path, m, hit, m.normal);
    mirrored.throughput *= lobes.reflection;
    other.throughput *= lobes.refraction;
    if (GLASS == 0 || strength(lobes.reflection) >= strength(lobes.refraction)) return mirrored;
    path = other;
    other = mirrored;
    return path;
}

// One of the ways on, chosen by its weight. `u` chooses its direction.
Path samplePath(Path path, Material m, Hit hit, vec3 u) {
    float roughness = BOUNCES == 1 || m.transmission > 0.0 ? m.roughness : 0.0;
    vec3 facet = GLOSSY + REFLECTIONS > 0 ? sampleMicrofacet(m.normal, -path.direction, roughness, u.xy) : m.normal;
    Lobes lobes = lobesOf(m, path, facet);
    if (path.skipsDiffuse) lobes.diffuse = vec3(0.0);
    path.skipsDiffuse = false;
    vec3 chances = vec3(strength(lobes.diffuse), strength(lobes.reflection), strength(lobes.refraction));
    float sum = chances.x + chances.y + chances.z, choice = sum * random();
    vec3 weight = lobes.refraction, view = -path.direction;
    bool isDiffuse = GLOSSY + REFLECTIONS == 0 || choice < chances.x;
    if (isDiffuse) {
        path.direction = toSide(sampleDiffuse(m.normal, u.xy), hit.normal);
        path.bounces--;
        weight = lobes.diffuse;
        roughness = 1.0;
    } else if (GLASS == 0 || choice < chances.x + chances.y) {
        path = reflectedPath(path, m, hit, facet);
        weight = lobes.reflection;
    } else {
        path = refractedPath(path, m, hit, facet);
    }
#if AIMS
    if (roughness > 0.25 && m.transmission == 0.0) {
        vec2 aimed = aim(path.direction, hit.position, m.normal, u.z, u.xy);
        float density = isDiffuse ? dot(path.direction, m.normal) / PI
                                  : reflectionDensity(m.normal, view, path.direction, roughness);
        bool isAbove = dot(path.direction, hit.normal) > 0.0 && density > 0.0;
        path.throughput *= isAbove ? density / mix(density, aimed.x, aimed.y) : 0.0;
    }
#endif
    if (roughness >= SHARP) path.blur = max(path.blur, roughness * roughness);
    path.throughput *= weight * (sum / max(strength(weight), 1e-20));
    return path;
}

// The next surface on a path. A path that has ended costs a single step.
Hit nextHit(Hit hit, Path path) {
    bool wanted = path.throughput != vec3(0.0);
#if GLASS
    hidesGlass = false;
    if (path.isInside) return traceInside(hit, path.direction, wanted);
#endif
    return traceFrom(hit, path.direction, wanted);
}
