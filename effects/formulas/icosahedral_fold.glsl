// Gives space an icosahedron's symmetry. A corner is then at (0.53, 0, 0.85), and a face at
// (0, 0.36, 0.93).

#include "space"

// It meets the mirror across x at 60 degrees, and the one across y at 36.
const vec3 MIRROR = vec3(-0.5, -0.80901699, 0.30901699);

void formula(inout Orbit o) {
    // Three rounds bring all 120 of the symmetry's triangles onto one.
    for (int i = 0; i < 3; i++) o.z = foldPlane(abs(o.z), MIRROR);
    o.z = abs(o.z);
}
