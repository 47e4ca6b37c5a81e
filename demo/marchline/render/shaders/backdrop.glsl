// The sky at half resolution. It masks the blocks in which the cones found nothing.
#include "sky.glsl"

uniform sampler2D cones;  // of blocks twice as wide

vec4 runPass(ivec2 cell) {
    gl_FragDepth = float(texelFetch(cones, cell >> 1, 0).x < far);
    passNote = vec4(0.0);
    passSecondNote = vec4(far, 0.0, 0.0, 0.0);
    return vec4(exposure * airAlong(normalize(rayThrough(middleOf(cell, 2))), MISS).rgb, 0.0);
}
