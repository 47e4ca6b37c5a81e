// Finds the blocks whose scouts cannot stand in for them: where light or depth bends, or the scout
// was in doubt. xy: where the block's rays start, or MISS if it needs none; z: 1 if its surface is
// plain, so that only its light varies.
#include "notes.glsl"

uniform sampler2D scouts, notes, starts;
uniform ivec2 lastCell;
uniform bool careful;

vec4 scoutAt(int x, int y) {
    return texelFetch(scouts, ivec2(x, y), 0);
}

vec4 runPass(ivec2 cell) {
    // Where the picture is linear, opposite neighbours average to the middle.
    ivec2 low = max(cell - 1, 0), high = min(cell + 1, lastCell);
    vec4 middle = scoutAt(cell.x, cell.y), twice = 2.0 * middle;
    vec4 bend = 0.35 * (abs(scoutAt(low.x, cell.y) + scoutAt(high.x, cell.y) - twice)
                      + abs(scoutAt(cell.x, low.y) + scoutAt(cell.x, high.y) - twice)
                      + abs(scoutAt(low.x, low.y) + scoutAt(high.x, high.y) - twice)
                      + abs(scoutAt(low.x, high.y) + scoutAt(high.x, low.y) - twice));
    // The eye sees about the square root of light, and the tone map flattens what is bright.
    // An edge of one step in 8 bits has a contrast of about 0.014.
    float light = middle.r + middle.g + middle.b + 0.003;
    float contrast = (bend.r + bend.g + bend.b) * inversesqrt(light * (1.0 + light * light));
    bool doubtful = texelFetch(notes, cell, 0).w > 0.9 * DOUBTFUL;
    bool wanted = doubtful || contrast > (careful ? 0.05 : 0.1) || bend.a > 0.04 * middle.a;
    bool plain = !doubtful && bend.a < 0.7 * pitch * footprint * middle.a;
    return wanted ? vec4(texelFetch(starts, cell, 0).xy, plain, 0.0) : vec4(MISS);
}
