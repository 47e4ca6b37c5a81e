// A paper lantern, 2 units tall, with a flame at its foot.
uniform float heat = 1.0;  // [0, 4] The flame's brightness.

float sdf(vec3 p) {
    vec2 d = vec2(length(p.xz) - 0.35 - 0.16 * p.y, abs(p.y) - 0.7);
    return 0.98 * (length(max(d, 0.0)) + min(max(d.x, d.y), 0.0) - 0.3);
}

void surface(vec3 p, inout Material m) {
    // The paper is brightest where it lies between the eye and the flame.
    vec3 aside = cross(p - vec3(0.0, -0.75, 0.0), m.view);
    float flame = 1.0 / (0.12 + dot(aside, aside));
    m.color = vec3(0.0);
    m.ior = 1.0;
    m.emission = heat * flame * vec3(1.0, 0.1 + 0.035 * flame, 0.015 + 0.006 * flame);
}
