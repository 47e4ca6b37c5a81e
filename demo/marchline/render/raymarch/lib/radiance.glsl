// The light that comes back along a ray.
//
// With PATHS this is a path tracer: at each surface it goes on in one random direction. Without, it
// follows only sharp reflections and refractions, and takes the rest from the light grid.
#include "shade.glsl"
#include "onward.glsl"

// A driver may not see that code for a second segment is dead, so that is left out by a macro.
#define GOES_ON (PATHS || GLOSSY || REFLECTIONS)

const int MAX_SEGMENTS = GLASS == 1 ? 16 : BOUNCES == 1 ? 33 : 1 + REFLECTIONS;

// For a pilot path: the place that gave it most light, and how much. w is negative for the sky.
vec4 brightest = vec4(0.0);

// All that lies between a hit and the path's last one: air and media, the sky behind them, or glass.
Medium segmentBefore(Hit hit, inout Path path, bool isFirst) {
    // The grid's paths see the sky a little blurred, which spares them its finest noise.
    vec3 sky = isFirst ? backgroundAlong(hit.ray) : skyAlong(hit.ray, (REGULARISES == 1 ? 0.15 : 1e-6) * path.blur);
    // Rays turn half a pixel outside the glass, at each end.
    if (path.isInside) path.throughput *= absorbed(path.tint, max(hit.t - 2.0 * hit.size, 0.0));
    vec4 air = path.isInside && hit.found ? CLEAR : airBefore(sky, hit.t);
    if (GLOW == 1 && path.blur == 0.0) air.rgb += glow_intensity * hit.glow * glow_color;

    Medium medium = Medium(CLEAR, vec3(0.0), hit.position, 0.0);
    bool isInGrid = PATHS == 0 && isFirst;
#if MEDIA && GOES_ON
    if (isInGrid) hit.t = 0.0;
    medium = mediumBefore(hit, path, sky, random2());
#endif
    if (MEDIA == 1 && isInGrid) medium.light = mediumFromGrid(hit.position);
    if (isFirst) starlight = medium.light.a;
    medium.light = over(medium.light, air);
    return medium;
}

// From a path's first hit, and what that can see.
vec3 radiance(Hit hit, Visibility seen, Path path, bool isFromCamera) {
    vec3 light = vec3(0.0);
    vec2 place = gridPlace(hit.position);
    float stepOcclusion = COUNTS_STEPS == 1 ? exp(-0.04 * occlusion_steps * max(hit.steps - 8.0, 0.0)) : 1.0;
    Branch top = Branch(hit, path), bottom = top;
    top.path.throughput = bottom.path.throughput = vec3(0.0);
    int depth = 0;
    do {
        bool isFirst = isFromCamera && depth == 0;
        Medium medium = segmentBefore(hit, path, isFirst);
        Path arriving = path;
        vec3 fromMedium = path.throughput * medium.light.rgb;
        path.throughput *= medium.light.a;

        Material m = materialAt(hit, path);
        // A highlight that a scattered path finds by chance would be a firefly.
        if (REGULARISES == 1 && m.transmission == 0.0) m.roughness = max(m.roughness, 0.6 * sqrt(path.blur));
        vec3 leaving = shade(m, hit, path, stepOcclusion * unshadowed(seen.sun), stepOcclusion * seen.ambient);
        if (PATHS == 0) leaving += shadeFromGrid(m, hit, path, place, isFirst);
        vec3 fromSurface = hit.found ? path.throughput * leaving : vec3(0.0);  // a miss's material may be NaN
        light += fromMedium + fromSurface;
        float found = hit.found ? strength(fromSurface) : -strength(fromMedium);
        if (abs(found) > abs(brightest.w)) brightest = vec4(hit.position, found);

#if GOES_ON
        if (PATHS == 1) goOnAtRandom(hit, path, m, arriving, medium, isFirst ? stratified : vec3(random2(), random()));
        else goOnSharply(hit, path, m, top, bottom);
        if (!(strength(path.throughput) > 0.0)) break;
        hit = nextHit(hit, path);
        seen = visibilityAt(hit);
        stepOcclusion = 1.0;
#endif
    } while (PATHS + GLOSSY + REFLECTIONS > 0 && ++depth < MAX_SEGMENTS);
    hidesGlass = false;
    // Light can be trapped in a gem for longer than is worth following. It most likely gets out.
    if (GLASS > BOUNCES && depth == MAX_SEGMENTS) light += path.throughput * skyReflected(path.direction, 1.0);
    return light;
}

// For a camera ray. rgb: linear light after exposure, without stars; a: inverse depth, which is the
// target's distance over the hit's, or 0 for a miss.
vec4 radiance(Hit hit, Visibility seen) {
    float inverseDepth = hit.found ? targetDistance / (hit.t + hit.size) : 0.0;  // rays stop short
    return vec4(exposed(radiance(hit, seen, cameraPath(hit.ray), true)), inverseDepth);
}
