// Mirrors space along each axis, with rounded creases that make shapes look grown.

uniform float softness = 0.15;  // [0, 0.6] The width of the creases.

void formula(inout Orbit o) {
    o.z = sqrt(o.z * o.z + softness * softness);
}
