// A cut stone, 3 units tall, in a ring of six smaller ones.
#include "space"

uniform float spread = 2.2;  // [1.5, 4] The ring's radius.

// A prism with pointed ends. Its sides face along x.
float stone(vec2 p, float size) {
    return max(p.x - 0.5 * size, dot(p, vec2(0.866, 0.5)) - 0.75 * size);
}

float sdf(vec3 p) {
    p = foldPlane(abs(p), vec3(0.5, 0.0, -0.866));  // six sides become one
    vec3 q = abs(p - vec3(spread, 0.0, 0.0));
    return min(stone(p.xy, 1.0), stone(vec2(max(q.x, dot(q.xz, vec2(0.5, 0.866))), q.y), 0.45));
}

void surface(vec3 p, inout Material m) {
    m.color = vec3(0.45, 0.8, 1.0);
    m.transmission = 1.0;
    m.roughness = 0.0;
    m.ior = 1.7;
}
