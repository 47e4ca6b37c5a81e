// Finds the blocks whose scouts cannot stand in for them: where light or depth bends, or the scout
// was in doubt. xy: where the block's rays start, or MISS if it needs none; z: how many of four
// samples it needs; w: 1 if its surface is plain, so that only its light varies.
#include "notes.glsl"

uniform sampler2D scouts, notes, starts;
uniform vec4 scoutsExtent;
uniform vec2 scoutsTexel;
uniform bool careful;

const float T4 = 0.0, T2 = 0.0, G4 = 0.0, TOL = 0.05;

// The mean of the four scouts round one of a block's corners.
vec4 corner(ivec2 cell, vec2 offset) {
    return textureLod(scouts, min((vec2(cell) + offset) * scoutsTexel, scoutsExtent.zw), 0.0);
}

vec4 runPass(ivec2 cell) {
    // Where the picture is linear, opposite corners average to the middle.
    vec4 middle = texelFetch(scouts, cell, 0);
    vec4 bend = abs(corner(cell, vec2(0, 0)) + corner(cell, vec2(1, 1)) - 2.0 * middle)
              + abs(corner(cell, vec2(1, 0)) + corner(cell, vec2(0, 1)) - 2.0 * middle);
    // The eye sees about the square root of light, and the tone map flattens what is bright.
    // An edge of one step in 8 bits has a contrast of about 0.014.
    float light = middle.r + middle.g + middle.b + 0.003;
    float contrast = (bend.r + bend.g + bend.b) * inversesqrt(light * (1.0 + light * light));
    bool doubtful = texelFetch(notes, cell, 0).w > 0.9 * DOUBTFUL;
    bool wanted = doubtful || contrast > (careful ? TOL : 0.1) || bend.a > 0.02 * middle.a;
    bool plain = !doubtful && bend.a < 0.7 * footprint * middle.a;
    float count = contrast > T4 || (doubtful && contrast > G4) ? 4.0 : contrast > T2 || doubtful ? 2.0 : 1.0;
    return wanted ? vec4(texelFetch(starts, cell, 0).xy, count, plain) : vec4(MISS);
}
