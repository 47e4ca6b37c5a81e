// Repeats space without end.
// camera:
//   position: [1 + 0.03 * sin(0.3 * t), 0.45, -0.15 * t]
//   target: [1 + 0.5 * cos(0.16 * t), 0.6, -0.15 * t - 1]
//   fov: 70
// look:
//   far: 6
//   sun: {direction: [0.7, 0.25, 0.55], color: [1, 0.8, 0.6], intensity: 2.4}
//   ambient: {color: [0.2, 0.5, 1], ground: [0.25, 0.2, 0.25], intensity: 0.4}
//   sky: {zenith: [0, 0.005, 0.02], horizon: [0.01, 0.1, 0.18], ground: [0, 0.005, 0.02], halo: 0.1}
//   shadows: {reach: 0.3}
//   fog: {density: 0.08}

#include "space"
#pragma shape plane 0

uniform vec3 spacing = vec3(2.0);  // [1.5, 3] Along each axis; 0 leaves that one alone.

void formula(inout Orbit o) {
    vec3 cell;
    o.z = repeatGrid(o.z, spacing, cell);
}
