// An Apollonian packing, with every number written in.
float fractal(vec3 z, out float trap) {
    float dz = 1.0;
    trap = 1e9;
    for (int i = 0; i < 7; i++) {
        z -= 2.0 * roundEven(0.5 * z);
        float gain = 1.21 / (dot(z, z) + 1e-6);
        z *= gain;
        dz *= gain;
        if (i < 4) trap = min(trap, length(z));
    }
    return 0.35 * abs(z.y) / dz;
}

#include "coloring.glsl"
