// Sums up one column of pilot paths. Row 0 holds the place where one of them found its light, chosen
// by the square of that light, and the sum of those squares. Row 1 holds that of the light, and their number.
#include "../lib/random.glsl"
#include "sequence.glsl"

uniform sampler2D pilots;
uniform sampler2D pastGathered;  // in a window, which has few pilots in each frame
uniform vec2 pilotsSize;

vec4 runPass(ivec2 texel) {
    seedRandom(ivec2(texel.x, 0), sequence() + 1);
    float kept = followsLastFrame() ? 0.85 : 0.0, u = random();
    vec4 chosen = texelFetch(pastGathered, ivec2(texel.x, 0), 0) * vec4(1.0, 1.0, 1.0, kept);
    vec2 sums = texelFetch(pastGathered, ivec2(texel.x, 1), 0).xy * kept;
    for (int row = 0; row < int(pilotsSize.y); row++) {
        vec4 pilot = texelFetch(pilots, ivec2(texel.x, row), 0);  // w is negative for the sky's light
        if (replacesPick(pilot.w * max(pilot.w, 0.0), chosen.w, u)) chosen.xyz = pilot.xyz;
        sums += vec2(abs(pilot.w), 1.0);
    }
    return texel.y == 0 ? chosen : vec4(sums, 0.0, 0.0);
}
