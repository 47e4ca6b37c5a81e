// A packet: four exact rays through one pixel, which share every step that they can.
#include "trace.glsl"

// One ray in each column or component.
struct Packet {
    mat4x3 rays;
    vec4 t, d;  // where each stopped, or `far`; and the field there
    vec4 steps;
    mat4 approaches;
};

// llvmpipe would read or write an indexed column one pixel at a time.
vec3 column(mat4x3 m, int k) {
    return k == 0 ? m[0] : k == 1 ? m[1] : k == 2 ? m[2] : m[3];
}

vec4 column(mat4 m, int k) {
    return k == 0 ? m[0] : k == 1 ? m[1] : k == 2 ? m[2] : m[3];
}

void setColumn(inout mat4x3 m, int k, vec3 value) {
    for (int i = 0; i < 4; i++) {
        if (i == k) m[i] = value;
    }
}

// The rays go round a square, whose diagonal is given in half pixels. The rearmost takes each step,
// and carries along any that its empty sphere clears the way for. All stop at the depths where they
// would have alone.
Packet marchPacket(mat4x3 rays, float diagonal, float t, vec2 gap) {
    March m[4] = March[](marchFrom(t), marchFrom(t), marchFrom(t), marchFrom(t));
    t = snappedDepth(min(t, far));
    vec4 next = vec4(t);  // HUGE once a ray has stopped
    int steps = 0;
    do {
        int rearmost = next.x == t ? 0 : next.y == t ? 1 : next.z == t ? 2 : 3;
        float d = safeStep(eye, column(rays, rearmost), t, diagonal + 1.2), size = footprint * t;
        float own = d >= size ? snappedDepth(pastGap(t - size + d, gap)) : HUGE;
        float across = diagonal * size, empty = skippable(d, across) - size;
        float beside = snappedDepth(pastGap(t + halfChord(empty, sqrt(0.5) * across), gap));
        float opposite = snappedDepth(pastGap(t + halfChord(empty, across), gap));
        for (int k = 0; k < 4; k++) {
            float carried = k == (rearmost ^ 2) ? opposite : beside;
            if (k == rearmost || carried > next[k]) {
                advance(m[k], t, d);
                next[k] = k == rearmost ? own : carried;
            }
        }
        t = min(min(next.x, next.y), min(next.z, next.w));
    } while (t < far && ++steps < 4 * MAX_STEPS);
    Packet packet = Packet(rays, next, next, next, mat4(0.0));
    for (int k = 0; k < 4; k++) {
        packet.t[k] = next[k] >= far && next[k] != HUGE ? far : min(m[k].t, far);
        packet.d[k] = m[k].d;
        packet.steps[k] = m[k].steps;
        packet.approaches[k] = m[k].approach;
    }
    return packet;
}

Hit hitOf(Packet packet, int k) {
    March m = marchFrom(packet.t[k]);
    m.d = packet.d[k];
    m.approach = column(packet.approaches, k);
    return hitOf(eye, column(packet.rays, k), far, m);
}
