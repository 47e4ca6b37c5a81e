// A logo from an SVG or an image's alpha, made solid and bevelled.

#define SIZE 1.0
#include "_extrusion.glsl"

uniform vec3 color = vec3(0.95, 0.5, 0.12);  // Its colour.

float sdf(vec3 p) {
    return extrusion(0, p);
}

void surface(vec3 p, inout Material m) {
    m.color = color;
    m.roughness = 0.3;
}
