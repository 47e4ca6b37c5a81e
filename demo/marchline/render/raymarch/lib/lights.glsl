// Light that comes straight from the sun and the lamps.
#include "visibility.glsl"
#include "brdf.glsl"

#if LAMPS
uniform vec4 lamps[LAMPS];  // xyz: position; w: 1 if it casts shadows
uniform vec3 lampColors[LAMPS];
#endif

vec3 reflected(Material m, Hit hit, vec3 toLight) {
    return brdf(m, hit.normal, -hit.ray, toLight) * max(dot(hit.normal, toLight), 0.0);
}

// `sunlight` is the share of the sun's light that arrives.
vec3 directLight(Material m, Hit hit, float sunlight) {
    vec3 light = sun_color * (sun_intensity * sunlight) * reflected(m, hit, sun_direction);
#if LAMPS
    for (int i = 0; i < LAMPS; i++) {
        vec3 toLamp = lamps[i].xyz - hit.position;
        float away = max(length(toLamp), hit.size), arriving = 1.0 / (away * away);
        toLamp /= away;
#if LAMP_SHADOWS
        if (lamps[i].w > 0.0 && hit.found && dot(hit.normal, toLamp) > 0.0) {
            arriving *= unshadowed(shadowRay(lifted(hit), toLamp, hit.size, 0.0, 0.9 * away).x);
        }
#endif
        light += lampColors[i] * arriving * reflected(m, hit, toLamp);
    }
#endif
    return light;
}
