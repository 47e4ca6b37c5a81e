// Turns space inside out in a sphere. After `tile` it makes an Apollonian packing.

#include "fractals"

uniform float radius = 1.1;       // [0.9, 1.3] The sphere's.
uniform vec3 center = vec3(0.0);  // [-0.5, 0.5] Where it is.

void formula(inout Orbit o) {
    o.z = invertSphere(o.z - center, radius * radius + 1e-6, o.dz) + center;
}
