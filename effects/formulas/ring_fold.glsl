// Mirrors space in a cylinder round the y axis, which turns copies into rings.

uniform float radius = 0.6;  // [0.1, 1.5] The cylinder's. Its inside is kept.

void formula(inout Orbit o) {
    float from_axis = length(o.z.xz) + 1e-9;
    o.z.xz *= min(1.0, 2.0 * radius / from_axis - 1.0);
}
