// An octahedral fold, and one more mirror that puts a copy on each edge. With a `scale` of 3 it
// makes the Menger sponge.

#include "fractals"
#pragma shape box

uniform float height = 0.3333;  // [0, 0.7] Where the last mirror crosses z.

void formula(inout Orbit o) {
    o.z = foldOctahedral(o.z);
    o.z.z = foldAt(o.z.z, height);
}
