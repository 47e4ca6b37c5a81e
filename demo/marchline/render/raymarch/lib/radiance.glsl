// The light that comes back along a camera ray.
//
// With PATHS this is a path tracer. Without, it follows only sharp reflections and refractions, and
// takes the rest from the light grid.
#include "paths.glsl"

// Glass splits a sharp path in two. The lesser branch waits for its turn, on a stack of two.
struct Branch {
    Hit hit;
    Path path;
};

const float FAINT = 0.01;  // a branch with less throughput is not worth a ray

// Every sharp way, in turn. It leaves the hit and the path ready for nextHit(), or no throughput.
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

vec3 sharpLight(Hit hit, Visibility seen, Path path) {
    vec3 light = vec3(0.0);
    vec2 place = gridPlace(hit.position);
    Branch top = Branch(hit, path), bottom = top;
    top.path.throughput = bottom.path.throughput = vec3(0.0);
    int depth = 0;
    do {
        Vertex v = vertexAt(hit, seen, path, depth == 0);
        path = v.path;
        light += v.light;
        if (hit.found) light += path.throughput * shadeFromGrid(v.material, hit, path, place, depth == 0);
#if GOES_ON
        goOnSharply(hit, path, v.material, top, bottom);
        if (!(strength(path.throughput) > 0.0)) break;
        hit = nextHit(hit, path);
#endif
    } while (GLOSSY + REFLECTIONS > 0 && ++depth < MAX_SEGMENTS);
    hidesGlass = false;
    return depth == MAX_SEGMENTS ? light + lightBeyondLimit(path) : light;
}

// From the ray's hit, and what that can see. rgb: linear light after exposure, without stars;
// a: inverse depth, which is the target's distance over the hit's, or 0 for a miss.
vec4 radiance(Hit hit, Visibility seen) {
#if PATHS
    Vertex first = vertexAt(hit, seen, cameraPath(hit.ray), true);
    vec3 light = first.light + lightBeyond(first, 0);
#else
    vec3 light = sharpLight(hit, seen, cameraPath(hit.ray));
#endif
    return vec4(exposed(light), hit.found ? targetDistance / (hit.t + hit.size) : 0.0);  // rays stop short
}
