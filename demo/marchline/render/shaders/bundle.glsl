// The detail pass for four samples at once. They march together, and share the far part of the way
// to the sun. Whatever varies within a pixel, each finds out for itself.
#include "shading.glsl"
#include "together.glsl"
#include "neighbours.glsl"
#include "output.glsl"

uniform vec2 spoke;   // from the pixel's centre to the first sample; the rest are quarter turns on
uniform vec2 jitter;  // from the pixel's centre to where rayThrough() aims

const float ALIKE = 2.0;   // in half pixels: hits this close in depth share a far field
const float PALTRY = 0.3;  // of one sample in full sun: too little at stake for a further ray

mat4x3 raysOf(ivec2 pixel) {
    mat4x3 rays;
    vec2 offset = spoke;
    for (int k = 0; k < 4; k++) {
        rays[k] = normalize(rayThrough(vec2(pixel) + offset - jitter));
        offset = vec2(-offset.y, offset.x);
    }
    return rays;
}

// Replaces the clearance of the hits that have light at stake. One ray serves all those at about the
// same depth, from their weighted middle.
vec4 farClearances(Bundle b, vec4 stakes, vec4 clearances) {
    int rays = 0;
    do {
        float t = b.t[stakes.x > 0.0 ? 0 : stakes.y > 0.0 ? 1 : stakes.z > 0.0 ? 2 : 3];
        float size = footprint * t;
        bvec4 served = lessThan(abs(b.t - t), ALIKE * size * sign(stakes));
        vec4 weights = mix(vec4(0.0), stakes, served);
        stakes -= weights;
        float stake = dot(weights, vec4(1.0));
        weights /= stake + 1e-20;
        vec3 normal = b.normals * weights, p = lifted(eye + b.rays * (weights * b.t), normal, size);
        float reach = stake > 0.0 ? shadows_reach : 0.0;
        float found = clearanceAlong(p, sun_direction, size, nearFieldOf(normal, size), reach).x;
        clearances = mix(clearances, vec4(found), served);
    } while (dot(stakes, vec4(1.0)) > PALTRY && ++rays < 4);
    return clearances;
}

vec4 runPass(ivec2 pixel) {
    Neighbours near = neighboursOf(pixel);
    if (near.verdict < WANTED) LEAVE;
    Bundle b = traceTogether(raysOf(pixel), 4.0 * length(spoke), near.start.x);
    b.effort += near.start.y;

    vec4 openness = vec4(0.0), nearby = vec4(0.0), beyond = vec4(0.0), stakes = vec4(0.0);
    int k = 0;
    do {
        Hit hit = land(b, k);
        vec3 ray = column(b.rays, k), p = eye + ray * b.t[k];
        float size = footprint * b.t[k];
        Loan loan = loanTo(hit, ray, near);
        float reach = loan.trusted && loan.clearance < DARK ? 0.0 : nearFieldOf(hit.normal, size);
        float clearance = sunClearanceAt(hit, p, size, reach).x;
        bool settled = loan.trusted || reach == shadows_reach || clearance < DARK || hit.t == MISS;
        openness[k] = opennessAt(p, hit.normal);
        nearby[k] = clearance;
        beyond[k] = reach < shadows_reach ? loan.clearance : 1.0;
        stakes[k] = settled ? 0.0 : max(clearance * dot(hit.normal, sun_direction), 0.0);
    } while (++k < 4);
    vec4 clearance = SHADOWS == 1 ? min(nearby, farClearances(b, stakes, beyond)) : nearby;

    vec4 sum = vec4(0.0);
    k = 0;
    do {
        vec3 ray = column(b.rays, k), p = eye + ray * b.t[k];
        sum += withStars(shade(hitOf(b, k), p, ray, clearance[k], openness[k]), ray);
    } while (++k < 4);
    return written(exposed(0.25 * sum), pixel);
}
