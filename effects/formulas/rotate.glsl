// Turns space between folds, which is what makes a fractal bloom and curl.

#include "space"

uniform vec3 angles = vec3(0.0, 15.0, 0.0);  // [-45, 45] Degrees about x, then y, then z.

mat3 turn = turning(vec3(0, 0, 1), -radians(angles.z)) * turning(vec3(0, 1, 0), -radians(angles.y))
          * turning(vec3(1, 0, 0), -radians(angles.x));

void formula(inout Orbit o) {
    o.z = turn * o.z;
}
