// A test card for filters: squares and lamps that only emit, so that lighting cannot change it.
// camera: {position: [0, 0, 2], target: [0, 0, 0], fov: 53}
// look:
//   sun: {direction: [0.2, 0.4, -1], intensity: 0}
//   ambient: {intensity: 0}
//   sky: {zenith: [0.5, 0.6, 0.9], horizon: [0.5, 0.6, 0.9], ground: [0.5, 0.6, 0.9], halo: 0}
//   shadows: {strength: 0}
//   occlusion: {strength: 0}

#include "palette"
#include "shapes"

float sdf(vec3 p) {
    return box(p + vec3(0.0, 0.3, 0.1), vec3(1.4, 0.7, 0.1));
}

void surface(vec3 p, inout Material m) {
    float lamp = step(circle(vec2(abs(p.x) - 0.8, p.y + 0.25), 0.15), 0.0);
    m.color = vec3(0.0);
    m.metallic = m.roughness = 1.0;
    m.emission = rainbow(0.3 * p.x) * (0.5 * checker(3.0 * p.xy, 0.2) + 8.0 * lamp);
}
