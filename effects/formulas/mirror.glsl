// Mirrors space along each axis, and keeps the positive sides.

uniform vec3 center = vec3(0.0);   // [-1, 1] Where the three mirrors meet.
uniform bvec3 axes = bvec3(true);  // Which of x, y and z are mirrored.

void formula(inout Orbit o) {
    o.z = mix(o.z, abs(o.z - center) + center, axes);
}
