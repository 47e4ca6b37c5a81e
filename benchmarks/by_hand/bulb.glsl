// The Mandelbulb of power 8, without trigonometry.
#include "fractals"
#include "shapes"

float fractal(vec3 c, out float trap) {
    vec3 z = c;
    float r2 = dot(z, z), dz = 1.0, gain;
    trap = 1e9;
    int i = 0;
    do {
        z = raiseSpherical(z, r2, 8.0, gain) + c;
        dz = 8.0 * gain * dz + 1.0;
        r2 = dot(z, z);
        if (i < 4) trap = min(trap, sqrt(r2));
    } while (++i < 8 && r2 < 16.0);
    return min(escapeDistance(r2, dz), 0.45 * length(c) + 0.05);
}

#include "coloring.glsl"
