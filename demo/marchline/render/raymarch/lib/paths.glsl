// The path tracer: from each vertex, it goes on in one random direction.
#include "vertex.glsl"

// One random way: from the surface or, in its place, from the medium before it. The hit becomes the
// place that the path leaves.
Path goOnAtRandom(Vertex v, inout Hit hit, vec3 u) {
    Path path = samplePath(v.path, v.material, hit, u);
    if (!hit.found) path.throughput = vec3(0.0);
#if MEDIA && BOUNCES
    vec2 chances = vec2(strength(v.medium.scattered), strength(path.throughput));
    bool scatters = random() * (chances.x + chances.y) < chances.x;
    if (scatters) path = scatteredPath(v.path, v.medium, hit, u.xy);
    path.throughput *= (chances.x + chances.y) / max(scatters ? chances.x : chances.y, 1e-20);
#endif
    return path;
}

// All the light that a path finds after a vertex. `turns` of stratified() are used up.
vec3 lightBeyond(Vertex v, int turns) {
    vec3 light = vec3(0.0);
    int depth = 0;
    bool goesOn;
    do {
        Hit hit = v.hit;
        Path path = goOnAtRandom(v, hit, stratified(turns + depth));
        v = vertexAt(nextHit(hit, path), Visibility(1.0, 1.0, 1.0), path, false);
        if (strength(path.throughput) > 0.0) light += v.light;  // a miss's material, and its way on, may be NaN
        goesOn = strength(v.path.throughput + v.medium.scattered) > 0.0
              && (v.path.bounces > 0 || v.material.transmission > 0.0);
    } while (goesOn && ++depth < MAX_SEGMENTS);
    hidesGlass = false;
    return goesOn ? light + lightBeyondLimit(v.path) : light;
}
