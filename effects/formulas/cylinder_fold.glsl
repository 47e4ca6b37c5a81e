// A sphere fold round the y axis, which makes pipes and columns.

#include "space"

uniform float radius = 0.6;  // [0.3, 1] The inner cylinder, within which space is magnified evenly.
uniform float outer = 1.0;   // [0.7, 1.5] The outer cylinder, beyond which nothing changes.

float limit = max(outer, 1e-3);

void formula(inout Orbit o) {
    float gain = 1.0;
    foldSphere(vec3(o.z.xz, 0.0), min(max(radius, 1e-3), limit), limit, gain);
    o.z *= gain;
    o.dz *= gain;
}
