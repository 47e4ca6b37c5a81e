// Endless pointed vaults on clustered piers. A nave runs along z, and its ribs can glow.
#include "noise"

uniform float lit = 0.0;                         // [0, 20] How many bays glow, from z = 0 on.
uniform float front = 0.0;                       // [-40, 0] The z of a wave of brighter light.
uniform vec3 color = vec3(0.0);                  // The ribs' light.
uniform vec3 aisle_color = vec3(0.0);            // Their light beside the nave.

const float BAY = 3.0, SPRING = 1.7;  // the piers' spacing, and their height

// The distance into a pointed arch from its outline.
float arch(float x, float y) {
    return 2.4 - length(vec2(x + 1.15, max(y - SPRING, 0.0)));
}

// The distances to the stone, and to the ribs that cross the nave.
vec2 parts(vec3 p) {
    vec2 q = abs(p.xz - BAY * roundEven(p.xz / BAY)), pier = 0.5 * BAY - q;
    float along = arch(q.x, p.y), across = arch(q.y, p.y);
    float stone = min(max(along, across), length(vec2(across, pier.x)) - 0.12);
    float bands = abs(abs(p.y - 0.9) - 0.8) - 0.05;
    stone = min(stone, max(length(pier) - 0.42, bands));
    return vec2(stone, length(vec2(along, pier.y)) - 0.12);
}

float sdf(vec3 p) {
    vec2 d = parts(p);
    return min(d.x, d.y);
}

void surface(vec3 p, inout Material m) {
    vec2 d = parts(p);
    float course = 3.5 * p.y;
    float joint = smoothstep(0.0, 0.06 + 5.0 * m.pixel, abs(course - round(course)));
    float block = hash(vec3(p.xz / 1.5, course));
    m.color = vec3(0.62, 0.58, 0.54) * (0.55 + 0.45 * joint) * (0.75 + 0.25 * block);
    m.roughness = 1.0;
    m.ior = 1.0;
    if (d.y < d.x && p.y > SPRING + 0.05) {
        float z = BAY * (floor(p.z / BAY) + 0.5), wave = (z - front) / BAY;
        vec3 light = abs(p.x) < 0.5 * BAY ? color : aisle_color;
        m.emission = light * clamp(lit + z / BAY, 0.0, 1.0) * (1.0 + 2.0 * exp(-wave * wave));
    }
}
