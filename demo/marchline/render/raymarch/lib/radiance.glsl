// The light that comes back along a ray.
#include "lights.glsl"
#include "sky.glsl"

Material materialAt(vec3 p, Hit hit) {
    Material m = fieldSurface(p, plainMaterial(hit.normal, -hit.ray, 2.0 * hit.size)).material;
    m.roughness = clamp(m.roughness, 0.0, 1.0);
    m.metallic = clamp(m.metallic, 0.0, 1.0);
    return m;
}

// What a surface sends back along the ray. Its reflection of the sky is left out for the share
// `mirrored`, which a further ray will find.
vec3 shade(Material m, Hit hit, float sunlight, float ambientShare, float mirrored) {
    vec3 ambient = ambient_intensity * mix(ambient_ground, ambient_color, 0.5 + 0.5 * hit.normal.y);
    vec3 surroundings = mix(skyGradient(reflect(hit.ray, hit.normal).y), ambient, m.roughness);
    vec3 indirect = diffuseAlbedo(m) * ambient
                  + (1.0 - mirrored) * fresnel(m, dot(hit.normal, hit.ray)) * surroundings;
    // Some direct light is lost in creases too, which keeps their shape readable in full sun.
    return m.emission + ambientShare * indirect + (0.6 + 0.4 * ambientShare) * directLight(m, hit, sunlight);
}

// From a camera ray's hit, and what that can see. rgb: linear light after exposure, without stars;
// a: inverse depth, which is the target's distance over the hit's, or 0 for a miss.
vec4 radiance(Hit hit, Visibility seen) {
    float inverseDepth = hit.found ? targetDistance / (hit.t + hit.size) : 0.0;  // rays stop short
    float stepOcclusion = COUNTS_STEPS == 1 ? exp(-0.04 * occlusion_steps * max(hit.steps - 8.0, 0.0)) : 1.0;
    vec3 light = vec3(0.0), throughput = vec3(1.0);
    int depth = 0;
    do {
        Material m = materialAt(hit.position, hit);
        float mirrored = depth < REFLECTIONS ? reflections * (1.0 - smoothstep(0.2, 0.7, m.roughness)) : 0.0;
        vec4 air = airAlong(hit.ray, hit.t);
#if GLOW
        air.rgb += glow_intensity * hit.glow * glow_color;
#endif
        light += throughput * air.rgb;
        throughput *= air.a;
        vec3 leaving = shade(m, hit, stepOcclusion * unshadowed(seen.sun), stepOcclusion * seen.ambient, mirrored);
        if (hit.found) light += throughput * leaving;  // a miss's material may be NaN
#if REFLECTIONS
        if (!hit.found || mirrored == 0.0) break;
        throughput *= mirrored * fresnel(m, dot(hit.normal, hit.ray));
        hit = traceFrom(hit, reflect(hit.ray, hit.normal));
        seen = visibilityAt(hit);
        stepOcclusion = 1.0;
#endif
    } while (REFLECTIONS == 1 && ++depth < 2);
    return vec4(exposed(light), inverseDepth);
}
