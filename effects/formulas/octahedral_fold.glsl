// Gives space a cube's symmetry. A corner is then at (1, 1, 1), and a face at (1, 0, 0).

#include "fractals"

void formula(inout Orbit o) {
    o.z = foldOctahedral(o.z);
}
