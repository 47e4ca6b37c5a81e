// A row for each layer with copies: its grid's low corner and the copies' reach; the size of a cell
// and their slope; and the number of cells along each axis.
const float NO_SURFACE = 1e9;
#include "table.glsl"

uniform sampler2D reaches;

vec4 runPass(ivec2 pixel) {
    // The box round the positions, with the greatest scale and the most cells; the rows of `reaches`.
    vec4 low = tableTexel(3 * pixel.y), high = tableTexel(3 * pixel.y + 1);
    ivec2 rows = ivec2(tableTexel(3 * pixel.y + 2).xy);
    int directions = textureSize(reaches, 0).x;
    float reach = 0.0, slope = 1.0;
    for (int k = rows.x * directions; k < rows.y * directions; k++) {
        reach = max(reach, texelFetch(reaches, ivec2(k % directions, k / directions), 0).x);
    }
    for (int k = rows.x * directions; k < rows.y * directions; k++) {
        vec2 found = texelFetch(reaches, ivec2(k % directions, k / directions), 0).xy;
        float beyond = 4.0 * found.x - reach;
        if (beyond > 0.5 * reach && found.y < slope * beyond) slope = max(found.y / beyond, 0.1);
    }
    float margin = reach < ENDLESS ? reach * low.w : low.w + 0.25 * distance(low.xyz, high.xyz);
    vec3 size = high.xyz - low.xyz + 2.0 * max(margin, 1e-6);
    // Cubes, but for an axis that is too thin for one. This closes in on their side from above.
    float side = max(size.x, max(size.y, size.z));
    for (int turn = 0; turn < 16; turn++) {
        vec3 counts = max(size / side, 1.0);
        side *= pow(counts.x * counts.y * counts.z / high.w, 1.0 / 3.0);
    }
    vec3 counts = max(floor(0.999 * size / side), 1.0);
    if (pixel.x == 0) return vec4(0.5 * (low.xyz + high.xyz - size), reach);
    return pixel.x == 1 ? vec4(size / counts, slope) : vec4(counts, 0.0);
}
