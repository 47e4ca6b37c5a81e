// A box with rounded edges, from a cube to a ball.
#include "shapes"

uniform vec3 size = vec3(1.0);  // [0.05, 4] Half its width, height and depth.
uniform float rounding = 0.1;   // [0, 1] The radius of its edges.

float sdf(vec3 p) {
    return roundedBox(p, size, rounding);
}
