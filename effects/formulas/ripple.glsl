// Bends space in waves, which melts straight edges.

uniform float amount = 0.08;    // [0, 0.3] How far a wave moves the point.
uniform float frequency = 3.0;  // [0.5, 8] Radians for each unit.
uniform float phase = 0.0;      // [0, 6.3] Moves the waves along.

void formula(inout Orbit o) {
    o.z += amount * sin(frequency * o.z.yzx + phase);
    o.dz *= 1.0 + abs(amount * frequency);
}
