// Light that comes straight from the sun and the lamps.
#include "visibility.glsl"
#include "transmittance.glsl"
#include "brdf.glsl"

// A light, as it is seen from some point.
struct Light {
    vec3 direction;
    vec3 color;    // what a white matte surface that faced it would give
    float reach;   // of a shadow ray; 0 if it casts none
    float spread;  // its width, as an angle
};

Light sunLight() {
    return Light(sun_direction, sun_color * sun_intensity, sun_intensity > 0.0 ? shadows_reach : 0.0, shadows_softness);
}

#if LAMPS
uniform vec4 lampPlaces[LAMPS];  // a point, with w = 1; or a direction, with 0
uniform vec4 lampColors[LAMPS];  // w: 1 if it casts shadows
uniform vec4 lampAxes[LAMPS];    // w: its radius, or -1 for the look's softness
uniform vec2 lampCones[LAMPS];   // the cosines at a spot's edge, and where it starts to fade

Light lampLight(int i, vec3 p, float size) {
    vec3 toLamp = lampPlaces[i].xyz - lampPlaces[i].w * p;
    float radius = lampAxes[i].w, away = max(length(toLamp), max(lampPlaces[i].w * size, radius));
    toLamp /= away;
    float inCone = smoothstep(lampCones[i].x, lampCones[i].y, -dot(toLamp, lampAxes[i].xyz));
    // Its ray stops short, since a shape often marks where a lamp is.
    float reach = lampPlaces[i].w > 0.0 ? min(0.9 * away, away - 1.1 * radius) : shadows_reach;
    return Light(toLamp, lampColors[i].rgb * (inCone / (away * away)), inCone > 0.0 ? reach * lampColors[i].w : 0.0,
                 radius < 0.0 ? shadows_softness : max(2.0 * radius / away, 1e-3));
}

// From p to where a spot shines, or less. It is 0 for any other lamp.
float distanceToCone(int i, vec3 p) {
    vec3 apart = p - lampPlaces[i].xyz;
    float cosine = lampCones[i].x, along = dot(apart, lampAxes[i].xyz);
    float across = sqrt(max(dot(apart, apart) - along * along, 0.0));
    return cosine > 0.0 ? lampPlaces[i].w * (across * cosine - along * sqrt(1.0 - cosine * cosine)) : 0.0;
}
#endif

// The share that arrives at p from one point of a light, chosen at random.
vec3 sampleShadow(Light light, vec3 p, float size) {
    vec3 toLight = normalize(light.direction + 0.5 * light.spread * onSphere(random2()));
    return SHADOWS == 1 && light.reach > 0.0 ? transmittance(p, toLight, size, light.reach, true) : vec3(1.0);
}

const float UNLIT = 1e-4;  // a share of a light that is not worth a shadow ray

// What a surface sends along the ray. `soft` is the share that a soft shadow ray found to arrive.
vec3 reflected(Material m, Hit hit, Light light, float soft, float spread) {
    float facing = max(dot(m.normal, light.direction), 0.0);
    vec3 share = brdf(m, -hit.ray, light.direction, spread) * (facing * soft);
    if (!hit.found || strength(share) < UNLIT) share = vec3(light.reach = 0.0);
#if PATHS && BOUNCES
    light.color *= sampleShadow(light, lifted(hit), hit.size);
#elif SHADOWS && (GLASS || VOLUMES)
    if (light.reach > 0.0) light.color *= transmittance(lifted(hit), light.direction, hit.size, light.reach, false);
#endif
    return light.color * share;
}

vec3 directLight(Material m, Hit hit, float sunlight) {
    vec3 sum = vec3(0.0);
#if SUN
    sum = reflected(m, hit, sunLight(), sunlight, 0.0);
#endif
#if LAMPS
    for (int i = 0; i < LAMPS; i++) {
        Light lamp = lampLight(i, hit.position, hit.size);
        float soft = 1.0;
#if LAMP_SHADOWS && !(PATHS && BOUNCES)
        if (lamp.reach > 0.0 && hit.found && dot(hit.normal, lamp.direction) > 0.0) {
            soft = unshadowed(shadowRay(lifted(hit), lamp.direction, hit.size, 0.0, lamp.reach, lamp.spread).x);
        }
#endif
        sum += reflected(m, hit, lamp, soft, lampAxes[i].w < 0.0 ? 0.0 : lamp.spread);
    }
#endif
    return sum;
}
