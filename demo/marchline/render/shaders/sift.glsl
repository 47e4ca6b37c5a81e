// Finds the blocks whose scouts cannot stand in for them: where light or depth bends, or the scout
// was in doubt. Alpha is the verdict. The colour is the scout's, ready for the screen, so that the
// tone map too can run at half resolution.
#include "notes.glsl"
#include "tone.glsl"

uniform sampler2D scouts, notes;
uniform vec4 scoutsExtent;
uniform vec2 scoutsTexel;
uniform bool careful;

// The mean of the four scouts round one of a block's corners.
vec4 corner(ivec2 cell, vec2 offset) {
    return textureLod(scouts, min((vec2(cell) + offset) * scoutsTexel, scoutsExtent.zw), 0.0);
}

vec4 runPass(ivec2 cell) {
    // Where the picture is linear, opposite corners average to the middle.
    vec4 middle = texelFetch(scouts, cell, 0);
    vec4 a = corner(cell, vec2(0, 0)), b = corner(cell, vec2(1, 0));
    vec4 c = corner(cell, vec2(1, 1)), d = corner(cell, vec2(0, 1));
    vec4 bend = abs(a + c - 2.0 * middle) + abs(b + d - 2.0 * middle);
    bend.rgb += 0.1 * (abs(a - c) + abs(b - d)).rgb;  // a steep ramp will bend in the tone map
    // The eye sees about the square root of light, and the tone map flattens what is bright.
    // An edge of one step in 8 bits has a contrast of about 0.014.
    float change = bend.r + bend.g + bend.b;
    float light = max(middle.r + middle.g + middle.b - 0.5 * change, 0.0) + 0.003;  // the dimmer side
    float contrast = change * inversesqrt(light * (1.0 + light * light));
    bool doubtful = texelFetch(notes, cell, 0).w > 0.9 * DOUBTFUL;
    bool wanted = doubtful || contrast > (careful ? 0.05 : 0.1) || bend.a > 0.03 * middle.a;
    bool plain = !doubtful && bend.a < 0.7 * pitch * footprint * middle.a;
    vec3 shown = FINISHES == 1 ? toSrgb(toneMap(middle.rgb)) : vec3(0.0);
    return vec4(shown, wanted ? plain ? PLAIN : ROUGH : 0.0);
}
