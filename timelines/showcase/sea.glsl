// Dark water at y = 0. It is flat, which is cheap to march, and only its normal has waves.
#include "clock"

uniform vec4 drops[3];       // [notes] Each of these notes sends a ring out from the origin.
uniform float swell = 0.02;  // [0, 0.2] The slope of the waves.

float sdf(vec3 p) {
    return p.y;
}

void surface(vec3 p, inout Material m) {
    const mat3x2 WAVES = mat3x2(0.9, 2.3, -2.1, 3.9, 3.1, 7.3);
    vec3 waves = cos(p.xz * WAVES + time * vec3(1.1, 1.5, -2.0)) * vec3(1.5, 0.7, 0.3);
    vec2 slope = 0.25 * swell * (WAVES * waves);
    float r = length(p.xz) + 1e-4;
    for (int i = 0; i < 3; i++) {
        float age = min(drops[i].x, 9.0), front = 14.0 * (r - 0.9 * age);
        slope += p.xz / r * 0.15 * sin(front) * exp(-0.02 * front * front - age);
    }
    slope /= 1.0 + 30.0 * m.pixel;  // far water is calmed, or it would shimmer
    m.normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    m.color = vec3(0.25, 0.28, 0.3);
    m.metallic = 1.0;
    m.roughness = 0.04;
}
