// Brings each corner of a tetrahedron onto (1, 1, 1). With `scale` it makes Sierpinski's.

#include "fractals"

void formula(inout Orbit o) {
    o.z = foldTetrahedral(o.z);
}
