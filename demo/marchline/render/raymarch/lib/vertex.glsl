// One vertex of a path: the light from a hit, and from the segment that leads to it.
#include "shade.glsl"
#include "media.glsl"

// A driver may not see that code for a second segment is dead, so that is left out by a macro.
#define GOES_ON (PATHS || GLOSSY || REFLECTIONS)

const int MAX_SEGMENTS = GLASS == 1 ? 16 : BOUNCES == 1 ? 33 : 1 + REFLECTIONS;

struct Vertex {
    Hit hit;
    Material material;
    Path path;      // as it reaches the hit
    Medium medium;  // before the hit; what it scatters is a share of the whole path
    vec3 light;     // that the path gains from both
};

// All that lies between a hit and the path's last one: air and media, the sky behind them, or glass.
Medium segmentBefore(Hit hit, inout Path path, bool isFirst) {
    // The grid's paths see the sky a little blurred, which spares them its finest noise.
    vec3 sky = isFirst ? backgroundAlong(hit.ray) : skyAlong(hit.ray, (REGULARISES == 1 ? 0.15 : 1e-6) * path.blur);
    // Rays turn half a pixel outside the glass, at each end.
    if (path.isInside) path.throughput *= absorbed(path.tint, max(hit.t - 2.0 * hit.size, 0.0));
    vec4 air = path.isInside && hit.found ? CLEAR : airBefore(sky, hit.t);
    if (GLOW == 1 && path.blur == 0.0) air.rgb += glow_intensity * hit.glow * glow_color;

    Medium medium = NO_MEDIUM;
    bool isInGrid = PATHS == 0 && isFirst;
#if MEDIA && GOES_ON
    if (isInGrid) hit.t = 0.0;
    medium = mediumBefore(hit, path, sky, random2(), WHOLE_RAY);
#endif
    if (MEDIA == 1 && isInGrid) medium.light = mediumFromGrid(hit.position);
    if (isFirst) starlight = medium.light.a;
    medium.light = over(medium.light, air);
    return medium;
}

// For a pilot path: the place that gave it most light, and how much. w is negative for the sky.
vec4 brightest = vec4(0.0);

// `isFirst` is for the hit that the camera sees. Only that uses `seen`, which passes may have shared.
Vertex vertexAt(Hit hit, Visibility seen, Path path, bool isFirst) {
    Medium medium = segmentBefore(hit, path, isFirst);
    vec3 fromMedium = path.throughput * medium.light.rgb;
    medium.scattered *= path.throughput;
    path.throughput *= hit.found ? medium.light.a : 0.0;

    Material m = materialAt(hit, path);
    // A highlight that a scattered path finds by chance would be a firefly.
    if (REGULARISES == 1 && m.transmission == 0.0) m.roughness = max(m.roughness, 0.6 * sqrt(path.blur));
    float stepOcclusion = COUNTS_STEPS == 1 && isFirst ? exp(-0.04 * occlusion_steps * max(hit.steps - 8.0, 0.0)) : 1.0;
    Hit lit = hit;
    lit.found = hit.found && !leavesGlass(path, m);  // no light falls on the inside of glass
#if GOES_ON
    if (!isFirst) seen = visibilityAt(lit);
#endif
    vec3 leaving = shade(m, lit, path, stepOcclusion * unshadowed(seen.sun), stepOcclusion * seen.ambient);
    vec3 fromSurface = hit.found ? path.throughput * leaving : vec3(0.0);  // a miss's material may be NaN
    float found = hit.found ? strength(fromSurface) : -strength(fromMedium);
    if (abs(found) > abs(brightest.w)) brightest = vec4(hit.position, found);
    return Vertex(hit, m, path, medium, fromMedium + fromSurface);
}

// Light can be trapped in a gem for longer than is worth following. It most likely gets out.
vec3 lightBeyondLimit(Path path) {
    return GLASS > BOUNCES ? path.throughput * skyReflected(path.direction, 1.0) : vec3(0.0);
}
