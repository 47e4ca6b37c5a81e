// Fills the G-buffer with the sky, and masks the blocks in which the cones found nothing.
#include "lib/sky.glsl"
#include "grid/lookup.glsl"
#include "gbuffer.glsl"

uniform sampler2D cones;  // of blocks twice as wide

vec4 runPass(ivec2 cell) {
    gl_FragDepth = float(texelFetch(cones, cell >> 1, 0).x < far);
    secondResult = vec4(0.0, 0.0, HAS_SHARP_SKY ? FINE_DETAIL : 0.0, 1.0);
    vec3 ray = cameraRay(middleOf(cell, 2));
    vec4 light = airBefore(backgroundAlong(ray), far);
#if MEDIA
    light = over(mediumFromGrid(eye + ray * far), light);
#endif
    return vec4(exposed(light.rgb), 0.0);
}
