// The light that comes back along a ray.
//
// With PATHS this is a path tracer: at each surface it goes on in one random direction. Without, it
// follows only sharp reflections and refractions, and takes the rest from the light grid.
#include "media.glsl"
#include "../grid/lookup.glsl"

const int MAX_SEGMENTS = GLASS == 1 ? 16 : BOUNCES == 1 ? 33 : 1 + REFLECTIONS;
const float FAINT = 0.01;  // a sharp path with less throughput is not worth a ray

// What a surface sends back along the ray, apart from what further rays will find.
vec3 shade(Material m, Hit hit, Path path, float sunlight, float ambientShare) {
    float untraced = BOUNCES == 1 ? 1.0 - bounceShare : 1.0;
    vec3 ambient = ambientLight(m.normal, untraced);
    vec3 sky = untraced * skyReflected(reflect(hit.ray, m.normal), 2.0 * m.roughness * m.roughness);
    float skyShare = (1.0 - m.transmission) * (BOUNCES == 1 ? 1.0 : 1.0 - mirroredShare(m, path));
    vec3 indirect = diffuseAlbedo(m) * ambient
                  + skyShare * fresnel(m, dot(m.normal, hit.ray)) * mix(sky, ambient, m.roughness);
    // Some direct light is lost in creases too, which keeps their shape readable in full sun.
    vec3 direct = (0.6 + 0.4 * ambientShare) * directLight(m, hit, sunlight);
    return m.emission + (path.isInside && m.transmission > 0.0 ? vec3(0.0) : ambientShare * indirect + direct);
}

// The air, the sky or the glass that lies between a hit and the path's last one.
vec4 between(Hit hit, inout Path path, vec3 sky) {
    // Rays turn half a pixel outside the glass, at each end.
    if (path.isInside) path.throughput *= absorbed(path.tint, max(hit.t - 2.0 * hit.size, 0.0));
    vec4 air = path.isInside && hit.found ? vec4(0.0, 0.0, 0.0, 1.0) : airBefore(sky, hit.t);
#if GLOW
    if (path.blur == 0.0) air.rgb += glow_intensity * hit.glow * glow_color;
#endif
    return air;
}

// Where a sharp path has split, the lesser branch waits here for its turn.
struct Branch {
    Hit hit;
    Path path;
};

// For a pilot path: the place that gave it most light, and how much. w is negative for the sky.
vec4 brightest = vec4(0.0);

// From a path's first hit, and what that can see.
vec3 radiance(Hit hit, Visibility seen, Path path, bool isFromCamera) {
    vec3 light = vec3(0.0);
    vec2 place = gridPlace(hit.position);
    float stepOcclusion = COUNTS_STEPS == 1 ? exp(-0.04 * occlusion_steps * max(hit.steps - 8.0, 0.0)) : 1.0;
    Branch none = Branch(hit, path), waiting, waitingLonger;
    none.path.throughput = vec3(0.0);
    waiting = waitingLonger = none;
    int depth = 0;
    do {
        bool isFirst = isFromCamera && depth == 0;
        vec3 sky = isFirst ? backgroundAlong(hit.ray) : skyAlong(hit.ray, (REGULARISES == 1 ? 0.15 : 1e-6) * path.blur);
        vec4 air = between(hit, path, sky);
#if MEDIA
        Hit marched = hit;
        if (PATHS == 0 && isFirst) marched.t = 0.0;
#if PATHS || GLASS || BOUNCES || REFLECTIONS
        Medium medium = mediumBefore(marched, path, sky, random2());
#else
        Medium medium;
#endif
        if (PATHS == 0 && isFirst) medium.light = mediumFromGrid(hit.position);
        air = over(medium.light, air);
#endif
        Path arriving = path;
        light += path.throughput * air.rgb;
        path.throughput *= air.a;
        Material m = materialAt(hit, path);
#if REGULARISES
        // A highlight that a scattered path finds by chance would be a firefly.
        m.roughness = max(m.roughness, m.transmission > 0.0 ? 0.0 : 0.6 * sqrt(path.blur));
#endif
        vec3 leaving = shade(m, hit, path, stepOcclusion * unshadowed(seen.sun), stepOcclusion * seen.ambient);
        if (hit.found) light += path.throughput * leaving;  // a miss's material may be NaN

#if PATHS
        float found = hit.found ? strength(path.throughput * leaving) : -strength(arriving.throughput * air.rgb);
        if (abs(found) > abs(brightest.w)) brightest = vec4(hit.position, found);
        vec3 unused;
        path = samplePath(path, m, hit, DIFFUSE | SPECULAR, isFirst ? stratified : vec3(random2(), random()), unused);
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
#elif GLASS || BOUNCES || REFLECTIONS
        Lobes lobes = lobesOf(m, path, m.normal);
        bool isRough = m.roughness >= SHARP && (BOUNCES == 1 || m.transmission > 0.0);
        vec3 gathered = vec3(0.0);
#if GLOSSY
        vec3 weight = (isRough ? lobes.reflection + lobes.refraction : vec3(0.0)) + (depth > 0 ? lobes.diffuse : vec3(0.0));
        gathered += weight * specularFromGrid(place, hit.position, hit.normal, hit.size);
#endif
#if BOUNCES
        if (depth == 0) gathered += lobes.diffuse * contactShade(hit) * diffuseFromGrid(place, hit.position, hit.normal, hit.size);
#endif
        if (hit.found) light += path.throughput * gathered;

        Path other;
        path = sharpPath(path, m, hit, lobes, other);
        if (!hit.found || isRough) path.throughput = other.throughput = vec3(0.0);
#if GLASS
        // A branch that cannot wait lends its weight to the one that goes on, so no light is lost.
        if (strength(other.throughput) > FAINT && waitingLonger.path.throughput == vec3(0.0)) {
            waitingLonger = waiting;
            waiting = Branch(hit, other);
        } else {
            path.throughput += other.throughput;
        }
        if (strength(path.throughput) < 0.1 * FAINT) {
            hit = waiting.hit;
            path = waiting.path;
            waiting = waitingLonger;
            waitingLonger = none;
        }
#else
        if (depth > 0 && strength(path.throughput) < FAINT) break;
#endif
#endif
#if PATHS || GLASS || GLOSSY || REFLECTIONS
        if (!(strength(path.throughput) > 0.0)) break;
        hit = nextHit(hit, path);
        seen = visibilityAt(hit);
        stepOcclusion = 1.0;
    } while (++depth < MAX_SEGMENTS);
    hidesGlass = false;
    // Light can be trapped in a gem for longer than is worth following. It most likely gets out.
    if (GLASS > BOUNCES && depth == MAX_SEGMENTS) light += path.throughput * skyReflected(path.direction, 1.0);
#else
    } while (false);
#endif
    return light;
}

// For a camera ray. rgb: linear light after exposure, without stars; a: inverse depth, which is the
// target's distance over the hit's, or 0 for a miss.
vec4 radiance(Hit hit, Visibility seen) {
    float inverseDepth = hit.found ? targetDistance / (hit.t + hit.size) : 0.0;  // rays stop short
    return vec4(exposed(radiance(hit, seen, cameraPath(hit.ray), true)), inverseDepth);
}
