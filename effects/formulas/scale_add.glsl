// Enlarges space and adds the starting point: the Mandelbox's last step.

#pragma shape sphere 3
#pragma reach 3.4 * max(1, (factor + 1) / max(factor - 1, 0.4))

uniform float factor = -1.8;  // [-3, 3] Its character. Keep clear of -1 to 1.

void formula(inout Orbit o) {
    o.z = factor * o.z + o.c;
    o.dz = abs(factor) * o.dz + o.dc;
}
