// The sky at half resolution, for the blocks in which the cones found nothing.
#include "sky.glsl"

vec4 runPass(ivec2 cell) {
    passNote = vec4(0.0);
    passSecondNote = vec4(far, 0.0, 0.0, 0.0);
    return vec4(exposure * airAlong(normalize(rayThrough(middleOf(cell, 2))), MISS).rgb, 0.0);
}
