// Moves space.

uniform vec3 by = vec3(0.0, 0.2, 0.0);  // [-1, 1] What is added to the point.

void formula(inout Orbit o) {
    o.z += by;
}
