// Gives space a tetrahedron's symmetry. With `scale` it makes the Sierpinski tetrahedron.

#include "fractals"

void formula(inout Orbit o) {
    o.z = foldTetrahedral(o.z);
}
