// Cuts space open at the middle, and fills the gap with straight pieces.

uniform vec3 size = vec3(0.0, 0.3, 0.0);  // [0, 0.6] Half the gap along each axis.

void formula(inout Orbit o) {
    o.z -= clamp(o.z, -abs(size), abs(size));
}
