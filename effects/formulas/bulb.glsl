// The Mandelbulb's step: a power taken in spherical coordinates, plus the starting point.

#include "fractals"
#pragma estimate logarithmic
#pragma reach max(min(reach, 3.6), 1 + 1.2 / max(power - 1, 1))

uniform float power = 8.0;  // [2, 12] The exponent; 8 is fastest.

void formula(inout Orbit o) {
    float gain;
    o.z = raiseSpherical(o.z, dot(o.z, o.z), power, gain) + o.c;
    o.dz = abs(power) * gain * o.dz + max(o.dc, 0.2);  // without some, rays leap where z passes 0
}
