// A flight over a sea of clouds, towards a low sun.
// camera:
//   position: [sin(0.1 * t), 1.5, -0.6 * t]
//   target: [0, 0.9, -0.6 * t - 5]
//   fov: 50
// look:
//   far: 40
//   sun: {direction: [-0.6, 0.22, -0.75], color: [1, 0.68, 0.42], intensity: 3}
//   ambient: {color: [0.35, 0.45, 0.85], intensity: 0.3}
//   sky: {zenith: [0.03, 0.1, 0.35], horizon: [0.9, 0.55, 0.42], ground: [0.1, 0.12, 0.25], halo: 1}

#include "clock"
#include "noise"

uniform float cover = 0.5;      // [0, 1] From a few puffs to an unbroken deck.
uniform float thickness = 6.0;  // [0.5, 20] How quickly a cloud stops light.
uniform vec3 color = vec3(1.0); // The share of that light which it scatters.

void volume(vec3 p, inout Volume v) {
    vec3 drifted = p + vec3(0.05 * t, 0.0, 0.0);
    // Billows ride on a broad swell, and there is less cloud the further from its level.
    float shape = 2.4 * valueNoise(0.45 * drifted) + 1.5 * fractalNoise(1.5 * drifted, 3);
    v.density = thickness * clamp(3.0 * (shape - 2.0 + 1.6 * cover - 0.9 * abs(p.y + 0.5)), 0.0, 1.0);
    v.color = color;
    v.anisotropy = 0.3;
}
