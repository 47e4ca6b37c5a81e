// Finds the blocks that cannot be interpolated: where the coarse light or depth bends, or the coarse
// ray saw signs of finer detail.
#include "gbuffer.glsl"

uniform vec4 coarseLightExtent;
uniform vec2 coarseLightTexel;
uniform bool isExact;

// The mean of the four blocks round one of a block's corners.
vec4 corner(ivec2 cell, vec2 offset) {
    return textureLod(coarseLight, min((vec2(cell) + offset) * coarseLightTexel, coarseLightExtent.zw), 0.0);
}

// Where the picture is linear, the ends of a diagonal average to the middle.
vec4 bendAcross(ivec2 cell, vec4 middle, float diagonal) {
    vec4 a = corner(cell, vec2(diagonal, 0.0)), b = corner(cell, vec2(1.0 - diagonal, 1.0));
    return abs(a + b - 2.0 * middle) + vec4(0.1 * abs(a - b).rgb, 0.0);  // a steep ramp will bend in the tone map
}

vec4 runPass(ivec2 cell) {
    vec4 middle = texelFetch(coarseLight, cell, 0);
    vec4 bend = bendAcross(cell, middle, 0.0) + bendAcross(cell, middle, 1.0);
    // The eye sees about the square root of light, and the tone map flattens what is bright.
    // An edge of one step in 8 bits has a contrast of about 0.014.
    float change = bend.r + bend.g + bend.b;
    float light = max(middle.r + middle.g + middle.b - 0.5 * change, 0.0) + 0.003;  // the dimmer side
    float contrast = change * inversesqrt(light * (1.0 + light * light));
    bool fine = texelFetch(coarseSurfaces, cell, 0).z > 0.9 * FINE_DETAIL;
    bool uneven = fine || contrast > (isExact ? 0.05 : 0.25) || bend.a > 0.03 * middle.a;
    bool isFlat = !fine && bend.a < 0.7 * upscale * footprint * middle.a;
    return vec4(middle.rgb, uneven ? isFlat ? UNEVEN_LIGHT : UNEVEN_SURFACE : 0.0);
}
