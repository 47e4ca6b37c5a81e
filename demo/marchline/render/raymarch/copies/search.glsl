// What all layers with copies share. A grid covers each one's copies, and each of its cells lists the
// eight whose fields are least at its middle. No field falls faster than its point moves, so a search
// can stop as soon as the next on the list is too far behind. If none is, it walks the tree.
#include "table.glsl"

uniform sampler2D copyGrids;  // see grids.glsl
uniform sampler2D nearCopies, fartherCopies;  // four entries each, for every cell
uniform float steepness;  // of the fields: 1, unless the look's stride admits that they are steeper

// Once a whole list is tried, a nearer copy is most unlikely if there is none within this share of the
// nearest so far. At a surface that is certain, so shapes stay exact.
const float TRUSTED = 0.3;
const float TOLERANCE = 0.1;  // the share of a cell's distance by which its list may miss the nearest

struct Grid {
    vec3 low, cell, counts;
    int first;  // its first cell's texel
};

// Two rows are filled at a time, so that cells which are drawn together are neighbours.
ivec2 cellPixel(int index) {
    return ivec2(index >> 1 & (TABLE_WIDTH - 1), index >> 11 << 1 | index & 1);
}

// An entry is a field's value, with the row in its last bits. So entries sort as floats.
float entryOf(Copies copies, float field, int row) {
    field = abs(field) > 1e-20 ? min(field, 0.5 * NO_SURFACE) : 1e-20;  // a denormal would be flushed
    return intBitsToFloat(floatBitsToInt(field) & ~copies.rowMask | row);
}

int rowOf(Copies copies, float entry) {
    return floatBitsToInt(entry) & copies.rowMask;
}

float fieldOf(Copies copies, float entry) {
    return intBitsToFloat(floatBitsToInt(entry) & ~copies.rowMask);
}

// The four least fields at a point, in order.
struct Nearest {
    vec4 fields;
    ivec4 rows;
    float rest;  // a bound on those that were not evaluated
};

void include(inout Nearest nearest, float field, int row) {
    bool isNew = row >= 0 && all(notEqual(nearest.rows, ivec4(row)));
    bvec4 moves = lessThan(vec4(isNew ? field : NO_SURFACE), nearest.fields);
    for (int k = 3; k >= 0; k--) {
        int before = max(k - 1, 0);
        bool shifts = k > 0 && moves[before];
        nearest.fields[k] = shifts ? nearest.fields[before] : moves[k] ? field : nearest.fields[k];
        nearest.rows[k] = shifts ? nearest.rows[before] : moves[k] ? row : nearest.rows[k];
    }
}

// Each field's share of a seam between them. For two these are smoothMinimum()'s, and for more they
// do not depend on the order (Martins and Astudillo's sparsemax).
vec4 seamShares(vec4 fields, float width) {
    vec4 behind = min((fields - fields.x) / max(width, 1e-20), 1.0);
    vec3 levels = (1.0 + behind.y + vec3(0.0, behind.z, behind.z + behind.w)) / vec3(2.0, 3.0, 4.0);
    return max(min(levels.x, min(levels.y, levels.z)) - behind, 0.0);
}

float seamField(Nearest nearest, float width) {
    vec4 shares = seamShares(nearest.fields, width), behind = min(nearest.fields - nearest.fields.x, width);
    return nearest.fields.x + dot(shares, behind) + 0.5 * width * (dot(shares, shares) - 1.0);
}
