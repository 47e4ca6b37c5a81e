// Turns the shell between two spheres inside out: the Mandelbox's second step.

#include "space"
#pragma reach max(reach, min(2.6 * reach, 9))

uniform float radius = 0.5;  // [0.1, 1] The inner sphere, within which space is magnified evenly.
uniform float outer = 1.0;   // [0.7, 1.5] The outer sphere, beyond which nothing changes.

float limit = max(outer, 1e-3);

void formula(inout Orbit o) {
    o.z = foldSphere(o.z, min(max(radius, 1e-3), limit), limit, o.dz);
}
