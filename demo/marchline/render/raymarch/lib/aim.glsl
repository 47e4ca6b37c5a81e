// Path guiding. Chance would seldom lead a path to a small lamp, so some directions
// are aimed at spheres round the bright places (see grid/spots.glsl). Weighing each direction by the
// density of both ways of finding it keeps the mean right, wherever the spheres are.
#include "brdf.glsl"

#if AIMS
uniform sampler2D spots;

vec4 spheres[SPOTS];
float aimedShare;

void loadSpots() {
    float radii = 0.0;
    for (int i = 0; i < SPOTS; i++) {
        spheres[i] = texelFetch(spots, ivec2(i, 0), 0);
        radii += spheres[i].w / (float(SPOTS) * targetDistance);
    }
    // Large spheres gain little. They also differ from frame to frame, and so would the noise.
    aimedShare = texelFetch(spots, ivec2(SPOTS, 0), 0).x * (1.0 - smoothstep(0.1, 0.2, radii));
}

// A path that meets a small lamp without being aimed at it would be a firefly.
float brightestAllowed() {
    return aimedShare > 0.45 ? 200.0 * texelFetch(spots, ivec2(SPOTS, 0), 0).y : HUGE;
}

// A sphere from a surface: the cone's axis, 1 less the cosine of its angle, and how much to aim at it.
struct Cone {
    vec3 axis;
    float opening, weight;
};

Cone coneTo(vec4 sphere, vec3 p, vec3 normal) {
    vec3 apart = sphere.xyz - p;
    float inverseDistance = inversesqrt(dot(apart, apart) + 1e-30), sine = min(sphere.w * inverseDistance, 1.0);
    vec3 axis = apart * inverseDistance;
    float facing = max(dot(axis, normal) + 0.5 * sine, 0.0), limited = sine / sphere.w;
    return Cone(axis, sine * sine * (0.5 + 0.5 * sine * sine), facing * limited * limited);
}

// May replace a direction with an aimed one. Returns the density of aiming at the result, and the
// share of directions that are aimed.
vec2 aim(inout vec3 direction, vec3 p, vec3 normal, float chance, vec2 u) {
    Cone cones[SPOTS], chosen = Cone(direction, 0.0, 0.0);
    float total = 0.0, density = 0.0;
    for (int i = 0; i < SPOTS; i++) {
        cones[i] = coneTo(spheres[i], p, normal);
        total += cones[i].weight;
    }
    float share = total > 0.0 ? aimedShare : 0.0, left = chance / max(share, 1e-6) * total;
    for (int i = 0; i < SPOTS; i++) {
        if (left >= 0.0) chosen = cones[i];
        left -= cones[i].weight;
    }
    if (chance < share) direction = basisAround(chosen.axis) * onSphere(vec2(u.x, 0.499 * chosen.opening * u.y));
    for (int i = 0; i < SPOTS; i++) {
        if (1.0 - dot(direction, cones[i].axis) <= cones[i].opening) density += cones[i].weight / cones[i].opening;
    }
    return vec2(density / (2.0 * PI * max(total, 1e-30)), share);
}
#endif
