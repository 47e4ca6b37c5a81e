// Notes this frame's camera for the next, in five texels: the eye, with a count of frames; the three
// columns of gridView; and the picture's size, the shot and the time.
#include "lookup.glsl"
#include "sequence.glsl"

vec4 runPass(ivec2 texel) {
    if (texel.x == 0) return vec4(gridEye, mod(texelFetch(pastCamera, texel, 0).w + 1.0, 65536.0));
    return texel.x < 4 ? vec4(gridView[max(texel.x - 1, 0) % 3], 0.0) : vec4(pictureSize, shotAndTime);
}
