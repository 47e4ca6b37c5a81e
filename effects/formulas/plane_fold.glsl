// Mirrors space in any plane.

#include "space"

uniform vec3 normal = vec3(1.0, -1.0, 0.0);  // [-1, 1] Towards the side that is kept.
uniform float offset = 0.0;                  // [-1, 1] How far along that the plane lies.

vec3 facing = normal / max(length(normal), 1e-9);

void formula(inout Orbit o) {
    o.z = foldPlane(o.z - offset * facing, facing) + offset * facing;
}
