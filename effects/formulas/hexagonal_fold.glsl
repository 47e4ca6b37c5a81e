// A polar fold of six that needs no trigonometry, and so is much quicker.

#include "space"

void formula(inout Orbit o) {
    o.z.xz = abs(o.z.xz);
    o.z = foldPlane(o.z, vec3(sqrt(0.75), 0.0, -0.5));
    o.z = foldPlane(o.z, vec3(0.5, 0.0, -sqrt(0.75)));
}
