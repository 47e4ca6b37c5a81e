// Fills the G-buffer with the sky, and masks the blocks in which the cones found nothing.
#include "lib/sky.glsl"

uniform sampler2D cones;  // of blocks twice as wide

vec4 runPass(ivec2 cell) {
    gl_FragDepth = float(texelFetch(cones, cell >> 1, 0).x < far);
    secondResult = vec4(0.0);
    thirdResult = vec4(far, 0.0, 0.0, 0.0);
    return vec4(exposed(airAlong(cameraRay(middleOf(cell, 2)), far).rgb), 0.0);
}
