// Mirrors space back in across each face of a cube: the Mandelbox's first step.

#include "space"
#pragma reach max(reach, 3.4 * size)

uniform float size = 1.0;  // [0.5, 1.5] Half the cube's width.

void formula(inout Orbit o) {
    o.z = foldBox(o.z, size);
}
