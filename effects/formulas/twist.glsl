// Twists space about the y axis.

#include "space"

uniform float rate = 20.0;  // [-90, 90] Degrees for each unit of height.

void formula(inout Orbit o) {
    // Further out it stretches more, but an orbit there is already far from the surface.
    float gain = twistStretch(radians(rate), 1.5);
    o.z = twistY(o.z, radians(rate));
    o.dz *= gain;
}
