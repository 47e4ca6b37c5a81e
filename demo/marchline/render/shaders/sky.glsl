// What is behind everything, and the air in between.
#include "trace.glsl"

uniform float fogHasColor;

vec3 skyGradient(float height) {
    float rise = abs(height);
    return mix(sky_horizon, height > 0.0 ? sky_zenith : sky_ground, 1.3 * rise / (rise + 0.3));
}

vec3 skyAlong(vec3 ray) {
    float away = 1.0 - dot(ray, sun_direction);
    float glare = 0.02 / (0.02 + away) * (1.0 - 0.5 * away);
    return skyGradient(ray.y) + sky_halo * glare * sun_color;
}

#if STARS
// At most one star in each cell of a grid on a cube. None is drawn narrower than a pixel, and
// widening one dims it, so the sky has the same brightness at any size.
vec3 starsAlong(vec3 ray) {
    vec3 scaled = 40.0 * ray / max(abs(ray.x), max(abs(ray.y), abs(ray.z)));
    vec3 cell = floor(scaled * 0.99999);
    uvec3 bits = uvec3(ivec3(cell) + 64);
    uint seed = bits.x * 0x9E3779B1u ^ bits.y * 0x85EBCA77u ^ bits.z * 0xC2B2AE3Du;
    seed = (seed ^ seed >> 15) * 0x2C1B3C6Du;
    vec4 chance = vec4(uvec4(seed ^ seed >> 13) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    vec3 star = mix(cell + 0.3 + 0.4 * chance.xyz, scaled, step(39.999, abs(scaled)));
    float width = max(0.0012, 2.4 * footprint);
    float spot = max(1.0 - distance(normalize(star), ray) / width, 0.0);
    float bright = chance.w * chance.w * chance.w;
    bright *= bright * bright * 1.2e-5 / (width * width);
    return sky_stars * bright * spot * spot * mix(vec3(1.0, 0.8, 0.6), vec3(0.6, 0.8, 1.0), chance.x);
}
#endif

// Light from a surface t along a ray, as it arrives. Surfaces fade into the sky before `far`.
vec3 throughAir(vec3 light, vec3 ray, float t) {
    vec3 sky = skyAlong(ray);
    light = t < MISS ? mix(light, sky, smoothstep(0.5 * far, far, t)) : sky;
#if STARS
    if (t == MISS) light += starsAlong(ray);
#endif
#if FOG
    float clear = exp(-fog_density * min(t, far));
    light = mix(mix(sky, fog_color, fogHasColor), light, t < MISS || fogHasColor > 0.0 ? clear : 1.0);
#endif
    return light;
}
