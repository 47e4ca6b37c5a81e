// The detail pass for four samples at once. Their rays share every step through open space, and the
// far part of the way to the sun. Whatever varies within a pixel, each finds out for itself.
#include "shading.glsl"
#include "neighbours.glsl"
#include "output.glsl"

uniform vec2 spoke;   // from the pixel's centre to the first sample; the rest are quarter turns on
uniform vec2 jitter;  // from the pixel's centre to where rayThrough() aims

const float ALIKE = 2.0;    // in half pixels: hits this close in depth share a far field
const float PALTRY = 0.3;  // of one sample in full sun: too little at stake for another ray

// One ray in each column or component.
struct Bundle {
    mat4x3 rays, normals;
    vec4 t, d, effort, glow;
};

// llvmpipe reads and writes an indexed column one pixel at a time.
vec3 column(mat4x3 m, int k) {
    return k == 0 ? m[0] : k == 1 ? m[1] : k == 2 ? m[2] : m[3];
}

mat4x3 raysOf(ivec2 pixel) {
    mat4x3 rays;
    vec2 offset = spoke;
    for (int k = 0; k < 4; k++) {
        rays[k] = normalize(rayThrough(vec2(pixel) + offset - jitter));
        offset = vec2(-offset.y, offset.x);
    }
    return rays;
}

// The rearmost ray takes each step, and carries along any that its empty sphere clears the way for.
// All stop at the stations where they would have alone.
Bundle traceTogether(mat4x3 rays, float t) {
    March m[4] = March[](marchFrom(t), marchFrom(t), marchFrom(t), marchFrom(t));
    float diagonal = 4.0 * length(spoke), side = sqrt(0.5) * diagonal;  // between rays, in half pixels
    t = stationAfter(t);
    vec4 next = vec4(t);  // MISS once a ray has stopped
    int steps = 0;
    do {
        int rearmost = next.x == t ? 0 : next.y == t ? 1 : next.z == t ? 2 : 3;
        float d = safeDistance(eye + column(rays, rearmost) * t), size = footprint * t;
        float own = d >= size ? stationAfter(t - size + d) : MISS;
        float beside = stationAfter(t - (1.0 + side) * size + d);
        float opposite = stationAfter(t - (1.0 + diagonal) * size + d);
        for (int k = 0; k < 4; k++) {
            float carried = k == (rearmost ^ 2) ? opposite : beside;
            if (k == rearmost || carried > next[k]) {
                advance(m[k], t, d);
                next[k] = k == rearmost ? own : carried;
            }
        }
        t = min(min(next.x, next.y), min(next.z, next.w));
    } while (t < far && ++steps < 4 * MAX_STEPS);
    Bundle b;
    b.rays = b.normals = rays;
    for (int k = 0; k < 4; k++) {
        b.t[k] = next[k] >= far && next[k] < MISS ? MISS : m[k].t;
        b.d[k] = m[k].d;
        b.effort[k] = m[k].effort;
        b.glow[k] = m[k].glow;
    }
    return b;
}

Hit hitOf(Bundle b, int k) {
    return Hit(b.t[k] < far ? b.t[k] : MISS, column(b.normals, k), b.effort[k], b.glow[k], vec2(0.0), false);
}

// Replaces the clearance of the hits that have light at stake. One ray serves all those at about the
// same depth, from their weighted middle.
vec4 farClearances(Bundle b, vec4 stakes, vec4 clearances) {
    vec4 depths = min(b.t, far);
    do {
        float t = depths[stakes.x > 0.0 ? 0 : stakes.y > 0.0 ? 1 : stakes.z > 0.0 ? 2 : 3];
        float size = footprint * t;
        bvec4 served = lessThan(abs(depths - t), ALIKE * size * sign(stakes));
        vec4 weights = mix(vec4(0.0), stakes, served);
        float stake = dot(weights, vec4(1.0));
        weights /= stake + 1e-20;
        vec3 normal = b.normals * weights, p = lifted(eye + b.rays * (weights * depths), normal, size);
        float reach = stake > 0.0 ? shadows_reach : 0.0;
        float found = clearanceAlong(p, sun_direction, size, nearFieldOf(normal, size), reach).x;
        clearances = mix(clearances, vec4(found), served);
        stakes -= mix(vec4(0.0), stakes, served);
    } while (dot(stakes, vec4(1.0)) > PALTRY);
    return clearances;
}

vec4 runPass(ivec2 pixel) {
    Neighbours near = neighboursOf(pixel);
    if (near.verdict < WANTED) LEAVE;
    Bundle b = traceTogether(raysOf(pixel), near.start.x);
    b.effort += near.start.y;

    vec4 openness = vec4(0.0), nearClearance = vec4(0.0), farClearance = vec4(0.0), stakes = vec4(0.0);
    int k = 0;
    do {
        vec3 ray = column(b.rays, k);
        March m = marchFrom(min(b.t[k], far));
        m.d = b.d[k];
        float t = b.t[k] < MISS ? landing(eye, ray, m) : far, size = footprint * t;
        vec3 p = eye + ray * t, normal = t < far ? normalAt(p, ray, size) : -ray;
        b.t[k] = t;
        for (int i = 0; i < 4; i++) if (i == k) b.normals[i] = normal;
        Hit hit = Hit(t < far ? t : MISS, normal, 0.0, 0.0, vec2(0.0), false);
        Loan loan = loanTo(hit, ray, near);
        float reach = loan.trusted && loan.clearance < DARK ? 0.0 : nearFieldOf(normal, size);
        float own = sunClearanceAt(hit, p, size, reach).x;
        bool settled = loan.trusted || reach == shadows_reach || own < DARK || t >= far;
        openness[k] = opennessAt(p, normal);
        nearClearance[k] = own;
        farClearance[k] = reach < shadows_reach ? loan.clearance : 1.0;
        stakes[k] = settled ? 0.0 : max(own * dot(normal, sun_direction), 0.0);
    } while (++k < 4);
    if (SHADOWS == 1) farClearance = farClearances(b, stakes, farClearance);

    vec4 clearance = min(nearClearance, farClearance), sum = vec4(0.0);
    k = 0;
    do {
        vec3 ray = column(b.rays, k);
        sum += withStars(shade(hitOf(b, k), eye + ray * b.t[k], ray, clearance[k], openness[k]), ray);
    } while (++k < 4);
    return written(exposed(0.25 * sum), pixel);
}
