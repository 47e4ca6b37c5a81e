// Mirrors space round the y axis like a kaleidoscope, into a wedge beside +x.

#include "space"

uniform int count = 6;  // [2, 16] How many times it repeats.

void formula(inout Orbit o) {
    float cell;
    o.z = repeatPolar(o.z, max(count, 1), cell);
    o.z.z = abs(o.z.z);
}
