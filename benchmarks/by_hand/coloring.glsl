// Follows a fractal(), and colours it as the hybrid's defaults do.
#include "palette"

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    float along = abs(mod(1.65 + 2.0 * log(0.75 * trap + 0.25), 2.0) - 1.0);
    m.color = ramp(along, vec3(0.03, 0.008, 0.02), vec3(0.7, 0.12, 0.02), vec3(0.9, 0.68, 0.4));
    m.roughness = 0.45;
}
