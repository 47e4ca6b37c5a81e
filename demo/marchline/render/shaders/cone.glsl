// The prepass: how far every ray in a block of pixels can go before any could hit.
// x: that distance; y: the effort so far.
#include "trace.glsl"

uniform sampler2D cones;  // the level before
uniform int block;        // the side of this level's blocks, in pixels
uniform int coarser;      // and of those before; 0 for none

vec4 runPass(ivec2 cell) {
    vec3 through = rayThrough(vec2(origin + cell * block) + 0.5 * float(block - 1));
    vec3 ray = normalize(through);
    float spread = sqrt(2.0) * float(block - 1) * footprint / length(through);
    vec2 start = vec2(nearest(), 0.0);
    if (coarser > 0) start = texelFetch(cones, cell * block / coarser, 0).xy;
    float t = start.x, effort = start.y, step = 0.0, last = 0.0;
    int steps = 0;
    bool open;
    do {
        float d = safeDistance(eye + ray * t), radius = spread * t;
        float clear = d - footprint * (t + d);
#if GLOW
        clear -= 4.0 * glow_radius;  // rays must see for themselves whatever glows
#endif
#if EFFORT
        if (step > 0.0) effort += effortOf(step, last, max(d, footprint * t));
        last = d;
        radius *= 3.0;  // the rays share this effort, so stop while their paths are still alike
#endif
        // To where the cone's rim leaves the empty sphere.
        step = clear > radius ? sqrt(clear * clear - radius * radius) - 0.5 * spread * radius : 0.0;
        step = max(step, 0.0);
        t += step;
        open = step > 0.5 * radius;
    } while (open && t < far && ++steps < MAX_STEPS);
#if EFFORT
    if (step > 0.0) effort += step / last;
#endif
    return vec4(t, effort, 0.0, 0.0);
}
