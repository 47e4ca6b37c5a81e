// A 4-ary tree over each layer's copies, one after another. Node 1 is the root, and node j holds nodes
// 4j to 4j + 3. A leaf is its copy's position and scale, and any other node a box round its copies.
// The grids are copied in before the trees, which spares the marching passes a sampler.
#include "table.glsl"

uniform sampler2D copyGrids;

const int CLUMP_LEVEL = 4;  // table.py gives two corners for each node this high, to keep loops short
const vec4 EMPTY = vec4(vec3(1e12), 1e-20);

vec4 runPass(ivec2 pixel) {
    int index = pixel.y * TABLE_WIDTH + pixel.x, tables = textureSize(copyGrids, 0).y;
    int table = tableWith(TREE, index, tables);
    ivec4 rows = ivec4(headTexel(table, ROWS)), tree = ivec4(headTexel(table, TREE));
    int node = index - tree.x, down = ((floatBitsToInt(float(max(node, 1))) >> 23) - 127) >> 1;
    int level = max(tree.y - down, 0);
    int count = rows.x, first = rows.y, stride = rows.z, span = 1 << 2 * level;
    if (level >= CLUMP_LEVEL) {
        count = 2 * ((count + 255) >> 8);
        first = rows.w;
        stride = 1;
        span >>= 2 * CLUMP_LEVEL - 1;
    }
    int k = (node - (1 << 2 * down)) * span, end = min(k + span, count);
    vec4 low = vec4(1e30), high = -low;
    do {
        vec4 place = tableTexel(first + k * stride);
        if (k < end && place.w >= HIDDEN) {
            low = min(low, place);
            high = max(high, place);
        }
    } while (++k < end);
    float radius = min(high.w * texelFetch(copyGrids, ivec2(0, table), 0).w, 1e30);
    vec4 box = vec4(0.5 * (low + high).xyz, packedSize(vec4(0.5 * (high - low).xyz, radius)));
    if (index < 3 * tables) return texelFetch(copyGrids, ivec2(index % 3, index / 3), 0);
    return high.w < HIDDEN ? EMPTY : level == 0 ? high : box;
}
