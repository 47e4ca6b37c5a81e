// The oracle: each pixel's ray is marched from the eye and lit in full.
#include "shading.glsl"
#include "output.glsl"

vec4 runPass(ivec2 pixel) {
    vec3 ray = normalize(rayThrough(vec2(pixel)));
    Hit hit = trace(eye, ray, nearest(), 0.0, 0.0);
    vec3 p = eye + ray * min(hit.t, far);
    float clearance = sunClearanceAt(hit, p, footprint * hit.t, shadows_reach).x;
    vec4 light = shade(hit, p, ray, clearance, opennessAt(p, hit.normal));
    return written(exposed(withStars(light, ray)), pixel);
}
