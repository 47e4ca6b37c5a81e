// Sums up one column of pilot paths. Row 0 holds the place where one of them found its light, chosen
// by the square of that light, and the sum of those squares. Row 1 holds the sum of the light itself.
#include "../lib/random.glsl"

uniform sampler2D pilots;
uniform vec2 pilotsSize;

vec4 runPass(ivec2 texel) {
    seedRandom(ivec2(texel.x, 0), 1);
    vec4 chosen = vec4(0.0);
    float sum = 0.0, u = random();
    for (int row = 0; row < int(pilotsSize.y); row++) {
        vec4 pilot = texelFetch(pilots, ivec2(texel.x, row), 0);  // w is negative for the sky's light
        if (replacesPick(pilot.w * max(pilot.w, 0.0), chosen.w, u)) chosen.xyz = pilot.xyz;
        sum += abs(pilot.w);
    }
    return texel.y == 0 ? chosen : vec4(sum, pilotsSize.y, 0.0, 0.0);
}
