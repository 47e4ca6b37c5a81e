// Enlarges space about a point, so that each iteration adds smaller copies towards it.

#include "fractals"
#pragma shape sphere 1.5
#pragma reach max(min(reach, 3), length(center))

uniform float factor = 2.0;       // [1.3, 3.2] How much smaller each copy is.
uniform vec3 center = vec3(1.0);  // [0, 1.3] The point that the copies shrink to.

void formula(inout Orbit o) {
    o.z = scaleAbout(o.z, factor, center);
    o.dz *= abs(factor);
}
