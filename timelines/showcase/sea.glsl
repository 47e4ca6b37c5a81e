// Dark water at y = 0, with a slow swell and rings that spread from the origin.
#include "clock"

uniform float swell = 0.02;                   // [0, 0.1] The height of the waves.
uniform float rings = 0.02;                   // [0, 0.1] The height of the rings.
uniform vec3 color = vec3(0.002, 0.004, 0.01);  // The water's own colour.

// Near enough a cosine of x turns, and far cheaper.
vec4 wave(vec4 x) {
    vec4 slope = 2.0 * abs(x - roundEven(x));
    return 1.0 - slope * slope * (6.0 - 4.0 * slope);
}

float sdf(vec3 p) {
    float r = length(p.xz);
    vec3 across = mat2x3(0.13, -0.31, 0.47, 0.37, 0.59, 1.13) * p.xz;
    vec4 heights = wave(vec4(across + time * vec3(0.17, 0.23, -0.31), 1.3 * r - 0.5 * beat));
    // Far water is calmed, or it would shimmer.
    float height = dot(heights, vec4(swell * vec3(1.0, 0.6, 0.25), rings * r / (0.3 + r * r)));
    return p.y - height / (1.0 + 0.01 * r * r);
}

void surface(vec3 p, inout Material m) {
    m.color = color;
    m.roughness = 0.12;
}
