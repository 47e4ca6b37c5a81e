// An endless hall of square columns, wrung like ropes.
// camera:
//   position: [0.6 * sin(0.4 * t), 1.5 + 0.5 * sin(0.27 * t), -1.2 * t]
//   target: [1.8 * cos(0.2 * t), 2.5, -1.2 * t - 4]
//   roll: 7 * sin(0.31 * t)
//   fov: 68
// look:
//   far: 28
//   sun: {direction: [-0.8, 0.4, 0.1], color: [1, 0.7, 0.4], intensity: 3}
//   ambient: {color: [0.2, 0.6, 0.8], ground: [0.8, 0.15, 0.05], intensity: 0.3}
//   sky:
//     zenith: [0, 0.012, 0.03]
//     horizon: [0.9, 0.17, 0.03]
//     ground: [0.1, 0.01, 0.01]
//     halo: 0.5
//   shadows: {reach: 6}
//   fog: {density: 0.015}

#include "clock"
#include "combine"
#include "shapes"
#include "space"

uniform float twist = 1.1;                           // [-3, 3] Radians for each unit of height.
uniform float wring = 0.4;                           // [0, 2] How much the twist comes and goes.
uniform float width = 0.45;                          // [0.1, 0.9] Half a column's width.
uniform float spacing = 5.0;                         // [3, 12] Distance between columns.
uniform vec3 color = vec3(0.005, 0.07, 0.09);        // The faces' colour.
uniform vec3 edge_color = vec3(1.0, 0.55, 0.12);     // The metal along the edges.
uniform vec3 floor_color = vec3(0.07, 0.012, 0.01);  // The floor's colour.

float rate = twist + wring * sin(0.7 * t);
float stretch = twistStretch(rate, sqrt(2.0) * width);

// Where p is in the nearest column's cross-section, once that is straightened.
vec2 section(vec3 p) {
    p.xz = mod(p.xz, spacing) - 0.5 * spacing;
    return rotateY(p, rate * p.y + t).xz;
}

float sdf(vec3 p) {
    float column = rounded(rectangle(section(p), vec2(0.85 * width)), 0.15 * width);
    return uniteSmooth(column / stretch, p.y, 0.5);
}

void surface(vec3 p, inout Material m) {
    vec2 q = abs(section(p)) / width;
    float edge = smoothstep(0.0, m.pixel / width, min(q.x, q.y) - 0.68);
    float height = smoothstep(0.05, 0.3, p.y);
    m.color = mix(floor_color, mix(color, edge_color, edge), height);
    m.metallic = 0.7 * edge * height;
    m.roughness = 0.3;
}
