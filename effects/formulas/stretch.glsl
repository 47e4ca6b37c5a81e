// Enlarges space by a different factor along each axis.

uniform vec3 factors = vec3(1.0, 0.8, 1.0);  // [0.6, 1.3] Below 1 draws shapes out.

void formula(inout Orbit o) {
    o.z *= factors;
    o.dz *= max(abs(factors.x), max(abs(factors.y), abs(factors.z)));
}
