// Squares the point as a quaternion, and adds the starting point. Put `julia` before it.

#include "fractals"
#pragma estimate logarithmic
#pragma reach max(min(reach, 3.6), 1.4)

uniform float w = 0.0;  // [-0.6, 0.6] The fourth coordinate of what is added.

void formula(inout Orbit o) {
    vec4 z = vec4(o.z, o.w);
    float r2 = dot(z, z);
    z = squareQuaternion(z, r2) + vec4(o.c, w);
    o.z = z.xyz;
    o.w = z.w;
    o.dz = sqrt(4.0 * r2 + 0.02) * o.dz + o.dc;  // a little more, or rays leap where z passes 0
}
