// A row for each layer with copies: its grid's low corner and the copies' reach; the size of a cell
// and their slope; and the number of cells along each axis.
#include "table.glsl"

uniform sampler2D reaches, checkedReaches;
uniform bool checksAll;  // whether the second of those is filled yet

vec4 runPass(ivec2 pixel) {
    vec4 low = headTexel(pixel.y, LOW), high = headTexel(pixel.y, HIGH);
    ivec2 rows = ivec2(headTexel(pixel.y, TREE).zw);
    int directions = textureSize(reaches, 0).x;
    float reach = 0.0, slope = 1.0;
    for (int k = rows.x * directions; k < rows.y * directions; k++) {
        reach = max(reach, texelFetch(reaches, ivec2(k % directions, k / directions), 0).x);
    }
    for (int k = rows.x * directions; k < rows.y * directions; k++) {
        vec3 found = texelFetch(reaches, ivec2(k % directions, k / directions), 0).xyz;
        float beyond = found.y - reach;
        if (beyond > 0.5 * reach && found.z < slope * beyond) slope = max(found.z / beyond, 0.1);
    }
    ivec2 checked = checksAll ? ivec2(headTexel(pixel.y, CHECKS)) : ivec2(0);
    for (int y = checked.x; y < checked.y; y++) reach = max(reach, texelFetch(checkedReaches, ivec2(0, y), 0).x);
    float margin = reach < ENDLESS ? reach * low.w : low.w + 0.25 * distance(low.xyz, high.xyz);
    vec3 size = high.xyz - low.xyz + 2.0 * max(margin, 1e-6);
    // Blocks of 2x2x2 cells are cubes, but for an axis that is too thin. This closes in on their side.
    float side = max(size.x, max(size.y, size.z));
    for (int turn = 0; turn < 16; turn++) {
        vec3 counts = max(size / side, 1.0);
        side *= pow(counts.x * counts.y * counts.z / (high.w / 8.0), 1.0 / 3.0);
    }
    vec3 counts = 2.0 * max(floor(0.999 * size / side), 1.0);
    if (pixel.x == 0) return vec4(0.5 * (low.xyz + high.xyz - size), reach);
    return pixel.x == 1 ? vec4(size / counts, slope) : vec4(counts, 0.0);
}
