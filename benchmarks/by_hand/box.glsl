// A Mandelbox, with every number written in.
float fractal(vec3 c, out float trap) {
    vec3 z = c;
    float dz = 1.0;
    trap = 1e9;
    for (int i = 0; i < 10; i++) {
        z = 2.0 * clamp(z, -1.0, 1.0) - z;
        float gain = -1.8 / clamp(dot(z, z), 0.25, 1.0);
        z = gain * z + c;
        dz = 1.0 - gain * dz;
        if (i < 4) trap = min(trap, length(z));
    }
    return (length(z) - 3.0) / dz;
}

#include "coloring.glsl"
