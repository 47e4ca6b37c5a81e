#include "shapes"

uniform vec3 size = vec3(1.0);

float sdf(vec3 p) {
    return box(p, size);
}
