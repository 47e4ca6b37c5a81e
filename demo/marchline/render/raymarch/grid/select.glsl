// Masks the cells that have no surface. It leaves them the sky's light, for a rail too thin for any cell.
#include "../lib/sky.glsl"

uniform sampler2D rays;

vec4 runPass(ivec2 cell) {
    vec4 ray = texelFetch(rays, cell, 0);
    gl_FragDepth = float(ray.w != 0.0);
    return vec4(ray.w == 0.0 ? 0.7 * skyReflected(-normalize(ray.xyz), 1.0) : vec3(0.0), 0.0);
}
