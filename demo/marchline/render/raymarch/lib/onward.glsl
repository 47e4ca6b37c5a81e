// The two ways in which radiance() goes on from a surface. Each leaves the hit and the path ready for
// nextHit(), or the path with no throughput.
#include "media.glsl"

// One random way: from the surface or, in its place, from the medium before it. `arriving` is the
// path as it entered that medium.
void goOnAtRandom(inout Hit hit, inout Path path, Material m, Path arriving, Medium medium, vec3 u) {
    vec3 unused;
    path = samplePath(path, m, hit, DIFFUSE | SPECULAR, u, unused);
    if (!hit.found) path.throughput = vec3(0.0);
#if MEDIA && BOUNCES
    vec2 chances = vec2(strength(arriving.throughput * medium.scattered), strength(path.throughput));
    bool scatters = random() * (chances.x + chances.y) < chances.x;
    if (scatters) {
        path = arriving;
        scatterIn(medium, hit, path);
    }
    path.throughput *= (chances.x + chances.y) / max(scatters ? chances.x : chances.y, 1e-20);
#endif
}

// Glass splits a sharp path in two. The lesser branch waits for its turn, on a stack of two.
struct Branch {
    Hit hit;
    Path path;
};

const float FAINT = 0.01;  // a branch with less throughput is not worth a ray

// Every sharp way, in turn.
void goOnSharply(inout Hit hit, inout Path path, Material m, inout Branch top, inout Branch bottom) {
    Path other;
    path = sharpPath(path, m, hit, lobesOf(m, path, m.normal), other);
    if (!hit.found || isRough(m)) path.throughput = other.throughput = vec3(0.0);
#if GLASS
    if (strength(other.throughput) > FAINT && bottom.path.throughput == vec3(0.0)) {
        bottom = top;
        top = Branch(hit, other);
    } else {
        path.throughput += other.throughput;  // so that no light is lost
    }
    if (strength(path.throughput) < 0.1 * FAINT) {
        hit = top.hit;
        path = top.path;
        top = bottom;
        bottom.path.throughput = vec3(0.0);
    }
#elif BOUNCES
    if (strength(path.throughput) < 0.3 * FAINT) path.throughput = vec3(0.0);
#endif
}
