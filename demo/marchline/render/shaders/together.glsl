// Four exact rays through one pixel, which share every step that they can.
#include "trace.glsl"

// One ray in each column or component.
struct Bundle {
    mat4x3 rays, normals;
    vec4 t, d;  // where each stopped, or `far`; and the field there
    vec4 effort, glow;
    mat4 dips;
};

// llvmpipe would read an indexed column one pixel at a time.
vec3 column(mat4x3 m, int k) {
    return k == 0 ? m[0] : k == 1 ? m[1] : k == 2 ? m[2] : m[3];
}

vec4 column(mat4 m, int k) {
    return k == 0 ? m[0] : k == 1 ? m[1] : k == 2 ? m[2] : m[3];
}

// How far a ray can go through an empty sphere, from `aside` of its middle; negative from outside.
// These two lines stay just under sqrt(radius^2 - aside^2).
float halfChord(float radius, float aside) {
    return min(2.0 * (radius - aside), radius - aside * 0.334);
}

// The rays go round a square, whose diagonal is given in half pixels. The rearmost takes each step,
// and carries along any that its empty sphere clears the way for. All stop at the stations where
// they would have alone.
Bundle traceTogether(mat4x3 rays, float diagonal, float t) {
    March m[4] = March[](marchFrom(t), marchFrom(t), marchFrom(t), marchFrom(t));
    t = stationAfter(t);
    vec4 next = vec4(t);  // MISS once a ray has stopped
    int steps = 0;
    do {
        int rearmost = next.x == t ? 0 : next.y == t ? 1 : next.z == t ? 2 : 3;
        float d = safeDistance(eye + column(rays, rearmost) * t), size = footprint * t;
        float own = d >= size ? stationAfter(t - size + d) : MISS;
        float across = diagonal * size, empty = spare(d, across) - size;
        float beside = stationAfter(t + halfChord(empty, sqrt(0.5) * across));
        float opposite = stationAfter(t + halfChord(empty, across));
        for (int k = 0; k < 4; k++) {
            float carried = k == (rearmost ^ 2) ? opposite : beside;
            if (k == rearmost || carried > next[k]) {
                advance(m[k], t, d);
                next[k] = k == rearmost ? own : carried;
            }
        }
        t = min(min(next.x, next.y), min(next.z, next.w));
    } while (t < far && ++steps < 4 * MAX_STEPS);
    Bundle b = Bundle(rays, rays, next, next, next, next, mat4(0.0));
    for (int k = 0; k < 4; k++) {
        b.t[k] = next[k] >= far && next[k] != MISS ? far : min(m[k].t, far);
        b.d[k] = m[k].d;
        b.effort[k] = m[k].effort;
        b.dips[k] = m[k].dip;
    }
    return b;
}

Hit hitOf(Bundle b, int k) {
    float t = b.t[k] < far ? b.t[k] : MISS;
    return Hit(t, column(b.normals, k), b.effort[k], b.glow[k], vec2(0.0), false);
}

// Moves a ray from its station to the surface, and finds the normal there.
Hit land(inout Bundle b, int k) {
    vec3 ray = column(b.rays, k), normal = -ray;
    March m = marchFrom(b.t[k]);
    m.d = b.d[k];
    float t = m.t;
    if (t < far) {
        t = landing(eye, ray, m);
        normal = normalAt(eye + ray * t, ray, footprint * t);
    }
    b.t[k] = t;
    b.glow[k] = glowAlong(eye, ray, column(b.dips, k));
    for (int i = 0; i < 4; i++) {
        if (i == k) b.normals[i] = normal;
    }
    return Hit(t < far ? t : MISS, normal, 0.0, 0.0, vec2(0.0), false);
}
