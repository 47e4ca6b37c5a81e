// An endless hall of square columns, wrung like ropes.
// camera:
//   position: [0.6 * sin(0.4 * t), 1.4 + 0.4 * sin(0.27 * t), -1.2 * t]
//   target: [1.8 * cos(0.2 * t), 2, -1.2 * t - 4]
//   roll: 7 * sin(0.31 * t)
//   fov: 68
// look:
//   far: 28
//   sun: {direction: [-0.8, 0.45, 0.2], color: [1, 0.75, 0.5], intensity: 3}
//   ambient: {color: [0.2, 0.6, 0.8], ground: [0.8, 0.15, 0.05], intensity: 0.3}
//   sky:
//     zenith: [0, 0.015, 0.06]
//     horizon: [0.7, 0.12, 0.03]
//     ground: [0.1, 0.01, 0.01]
//     halo: 0.5
//   shadows: {reach: 6}
//   fog: {density: 0.015}

#include "clock"
#include "shapes"
#include "space"

uniform float twist = 1.1;                           // [-3, 3] Radians for each unit of height.
uniform float wring = 0.4;                           // [0, 2] How much the twist comes and goes.
uniform float width = 0.45;                          // [0.1, 0.9] Half a column's width.
uniform float spacing = 5.0;                         // [3, 12] Distance between columns.
uniform vec3 color = vec3(0.005, 0.07, 0.09);        // The faces' colour.
uniform vec3 edge_color = vec3(1.0, 0.55, 0.12);     // The metal along the edges.
uniform vec3 floor_color = vec3(0.12, 0.025, 0.02);  // The floor's colour.

float rate = twist + wring * sin(0.7 * t);
float stretch = twistStretch(rate, sqrt(2.0) * width);

// Where p is about the nearest column's foot.
vec3 nearest(vec3 p) {
    p.xz = mod(p.xz, spacing) - 0.5 * spacing;
    return p;
}

// Where p is in that column's cross-section, once it is straightened.
vec2 section(vec3 p) {
    return rotateY(nearest(p), rate * p.y + t).xz;
}

float sdf(vec3 p) {
    float column = rectangle(section(p), vec2(0.85 * width)) - 0.15 * width;
    float collar = torus(nearest(p), 1.4 * width, 0.3 * width);
    return min(column / stretch, min(collar, p.y));
}

void surface(vec3 p, inout Material m) {
    vec2 q = abs(section(p)) / width;
    float edge = smoothstep(0.0, m.pixel / width, min(q.x, q.y) - 0.68);
    float gilt = p.y < 0.3 * width + m.pixel ? 1.0 : edge;
    bool isFloor = p.y < m.pixel && m.normal.y > 0.9;
    m.color = isFloor ? floor_color : mix(color, edge_color, gilt);
    m.metallic = isFloor ? 0.0 : 0.7 * gilt;
    m.roughness = isFloor ? 0.7 : 0.3;
}
