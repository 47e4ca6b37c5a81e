// A box fold, then an inversion of what lies within a sphere. It makes endless vaults.
// camera:
//   position: [0.92, 0.65, 2.7 * cos(0.05 * t)]
//   target: [0.92 + 0.5 * cos(0.16 * t), 0.7, 2.7 * cos(0.05 * t) - 1]
//   fov: 70
// look:
//   far: 6
//   sun: {direction: [-0.5, 0.3, 0.7], color: [1, 0.8, 0.6], intensity: 2.4}
//   ambient: {color: [0.2, 0.5, 1], ground: [0.25, 0.2, 0.25], intensity: 0.4}
//   sky: {zenith: [0, 0.005, 0.02], horizon: [0.01, 0.1, 0.18], ground: [0, 0.005, 0.02], halo: 0.1}
//   shadows: {reach: 0.3}
//   fog: {density: 0.08}

#include "space"
#pragma shape saddle 0.93

uniform vec3 size = vec3(0.92, 0.91, 0.92);  // [0.6, 1.2] Half the box's widths.
uniform float radius = 1.0;                  // [0.8, 1.2] The sphere's.

void formula(inout Orbit o) {
    o.z = 2.0 * clamp(o.z, -abs(size), abs(size)) - o.z;
    o.z = foldSphere(o.z, 1e-3, max(radius, 1e-3), o.dz);
}
