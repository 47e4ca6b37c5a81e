// A Menger sponge that turns about y at each iteration, with every number written in.
const mat2 TURN = mat2(cos(radians(8.0)), sin(radians(8.0)), -sin(radians(8.0)), cos(radians(8.0)));

float fractal(vec3 z, out float trap) {
    trap = 1e9;
    for (int i = 0; i < 5; i++) {
        z = abs(z);
        if (z.x < z.y) z.xy = z.yx;
        if (z.x < z.z) z.xz = z.zx;
        if (z.y < z.z) z.yz = z.zy;
        z.z = max(z.z, 0.6666 - z.z);
        z.zx = TURN * z.zx;
        z = 3.0 * z - 2.0;
        if (i < 4) trap = min(trap, length(z));
    }
    vec3 q = abs(z) - 1.0;
    return (length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0)) / 243.0;
}

#include "coloring.glsl"
