// An endless ribbed hall, lit only by the tubes that ring it.
// camera:
//   position: [0.5 * sin(0.4 * t), -0.25, -0.9 * t]
//   target: [0.3 * sin(0.3 * t + 2), -0.1, -0.9 * t - 4]
//   fov: 62
// look:
//   bounces: 2
//   far: 36
//   sun: {intensity: 0}
//   sky: {zenith: black, horizon: black, ground: black, halo: 0}

uniform vec3 color = vec3(1.0, 0.08, 0.3);        // Of every other ring.
uniform vec3 other_color = vec3(0.05, 0.5, 1.0);  // Of the rings between those.
uniform float brightness = 5.0;                   // [0, 20] How much light the tubes give.
uniform float polish = 0.95;                      // [0, 1] From a matte floor to a mirror.

// The distance to the walls and the roof, whose corners are cut off.
float shell(vec3 p) {
    return min(min(1.7 - abs(p.x), 1.3 - p.y), 0.7071 * (2.3 - abs(p.x) - p.y));
}

float tubes(vec3 p) {
    return length(vec2(shell(p) - 0.16, mod(p.z, 4.0) - 2.0)) - 0.06;
}

float sdf(vec3 p) {
    float ribs = max(shell(p) - 0.22, abs(mod(p.z + 0.5, 1.0) - 0.5) - 0.08);
    ribs = max(ribs, 0.5 - abs(mod(p.z, 4.0) - 2.0));  // none where a tube is
    return min(min(shell(p), p.y + 1.0), min(ribs, tubes(p)));
}

void surface(vec3 p, inout Material m) {
    bool isTube = tubes(p) < sdf(p) + 1e-3, isFloor = m.normal.y > 0.7;
    m.color = vec3(isTube ? 0.0 : isFloor ? 0.1 : 0.55);
    m.roughness = isFloor ? 1.0 - polish : 1.0;
    m.ior = isFloor ? 1.8 : 1.0;
    if (isTube) m.emission = brightness * (mod(p.z, 8.0) < 4.0 ? color : other_color);
}
