// A flight over a sea of clouds, towards a low sun.
// camera:
//   position: [sin(0.1 * t), 1.7, -0.6 * t]
//   target: [0, 0.8, -0.6 * t - 5]
//   fov: 50
// look:
//   far: 40
//   sun: {direction: [-0.75, 0.28, -0.6], color: [1, 0.68, 0.42], intensity: 4}
//   ambient: {color: [0.35, 0.45, 0.85], intensity: 0.5}
//   sky: {zenith: [0.03, 0.1, 0.35], horizon: [0.9, 0.55, 0.42], ground: [0.1, 0.12, 0.25], halo: 1}

#include "clock"
#include "noise"

uniform float cover = 0.5;      // [0, 1] How high the clouds rise.
uniform float thickness = 9.0;  // [0.5, 20] How quickly a cloud stops light.
uniform vec3 color = vec3(1.0); // The share of that light which it scatters.

void volume(vec3 p, inout Volume v) {
    vec3 drifted = p + vec3(0.05 * t, 0.0, 0.0);
    // Billows ride on a broad swell, and thin out with height.
    float shape = 2.2 * valueNoise(0.5 * drifted) + 1.3 * fractalNoise(1.9 * drifted, 4);
    v.density = thickness * clamp(5.0 * (shape - 2.9 + 2.0 * cover - 0.9 * p.y), 0.0, 1.0);
    v.color = color;
    v.anisotropy = 0.3;
}
