// How far every ray in a block of pixels can go before any could hit.
// x: that distance; y: the step count so far.
#include "lib/trace.glsl"

uniform sampler2D cones;  // the level before, whose blocks are four times as wide; or zeros
uniform int block;  // the side of this level's blocks, in pixels

vec4 runPass(ivec2 cell) {
    vec2 start = texelFetch(cones, min(cell >> 2, textureSize(cones, 0) - 1), 0).xy;
    vec3 ray = cameraRay(middleOf(cell, block));
    float spread = radiusOf(block) * footprint * dot(ray, cameraForward);
    float t = clamp(start.x, nearPlane(), far), stepCount = start.y, step = 0.0, d = 0.0, radius;
    int steps = 0;
    do {
        float last = d;
        d = max(safeDistance(eye + ray * t), footprint * t);
#if COUNTS_STEPS
        if (step > 0.0) stepCount += stepsOver(step, last, d);
#endif
        // Step to where the cone's rim leaves the empty sphere.
        radius = spread * t;
        float empty = skippable(d, radius) - footprint * (t + d);
        step = sqrt(max(empty * abs(empty) - radius * radius, 0.0));
        t += step;
    } while (step > 0.5 * radius && t < far && ++steps < MAX_STEPS);
    return vec4(t, COUNTS_STEPS == 1 ? stepCount + step / d : 0.0, 0.0, 0.0);
}
