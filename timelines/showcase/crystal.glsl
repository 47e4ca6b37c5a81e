// A cut stone, 3 units tall, in a ring of smaller ones.
#include "space"

uniform float spread = 2.2;  // [1.5, 4] The ring's radius.

// Two six-sided points, base to base.
float stone(vec3 p, float size) {
    p = abs(p);
    float side = max(p.x, dot(p.xz, vec2(0.5, 0.866)));
    return max(side - 0.5 * size, dot(vec2(side, p.y), vec2(0.866, 0.5)) - 0.75 * size);
}

float sdf(vec3 p) {
    vec3 q = abs(p);
    q = foldPlane(q, vec3(0.5, 0.0, -0.866) );
    q = foldPlane(vec3(q.x, q.y, abs(q.z)), vec3(0.5, 0.0, -0.866));
    return min(stone(p, 1.0), stone(q - vec3(spread, 0.0, 0.0), 0.45));
}

void surface(vec3 p, inout Material m) {
    m.color = vec3(0.75, 0.92, 1.0);
    m.transmission = 1.0;
    m.roughness = 0.0;
    m.ior = 1.6;
}
