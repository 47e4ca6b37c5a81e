// The prepass: how far every ray in a block of pixels can go before any could hit.
// x: that distance; y: the effort so far.
#include "trace.glsl"

uniform sampler2D cones;  // the level before
uniform int block;        // the side of this level's blocks, in pixels
uniform int coarser;      // log2 of how many of them span a block of the level before; 0 for none

vec4 runPass(ivec2 cell) {
    vec2 start = coarser > 0 ? texelFetch(cones, cell >> coarser, 0).xy : vec2(nearest(), 0.0);
    vec3 through = rayThrough(middleOf(cell, block));
    float shrink = inversesqrt(dot(through, through));
    float spread = reachOf(block) * footprint * shrink;
    vec3 ray = through * shrink;
    float t = start.x, effort = start.y, step = 0.0, d = 0.0, radius;
    int steps = 0;
    do {
        float last = d;
        d = max(safeDistance(eye + ray * t), footprint * t);
#if EFFORT
        if (step > 0.0) effort += effortOf(step, last, d);
#endif
        // Step to where the cone's rim leaves the empty sphere.
        radius = spread * t;
        float empty = spare(d, radius) - footprint * (t + d);
        step = sqrt(max(empty * abs(empty) - radius * radius, 0.0));
        t += step;
    } while (step > 0.5 * radius && t < far && ++steps < MAX_STEPS);
    return vec4(t, EFFORT == 1 ? effort + step / d : 0.0, 0.0, 0.0);
}
