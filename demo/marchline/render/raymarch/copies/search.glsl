// What all layers with copies share. A grid covers each one's copies, and each of its cells lists the
// eight whose fields are least at its middle. No field falls faster than its point moves, so a search
// can stop as soon as the next on the list is too far behind. If none is, it walks the tree.
#include "walk.glsl"

uniform sampler2D nearCopies, fartherCopies;  // four entries each, for every cell
uniform vec2 nearCopiesTexel;
uniform float steepness;  // of the fields: 1, unless the look's stride admits that they are steeper

// A nearer copy is most unlikely if there is none within this share of the nearest so far, which falls
// as more of a list is tried. At a surface that is certain, so shapes stay exact.
float trustedShare(int tried) {
    return 0.78 - 0.085 * float(tried);
}

struct Grid {
    vec3 low, cell, counts;
    float first;  // its first cell's texel
};

// Two rows are filled at a time, so that cells which are drawn together are neighbours.
vec2 cellPlace(Grid grid, vec3 cell) {
    float pairs = 0.5 * grid.first + dot(cell, 0.5 * vec3(1.0, grid.counts.x, grid.counts.x * grid.counts.y));
    float rows = (pairs + 0.25) / float(TABLE_WIDTH);
    return vec2(fract(rows), (floor(rows) + fract(pairs) + 0.25) * (2.0 * nearCopiesTexel.y));
}

// Floats that are not negative are in the same order as their bits, which llvmpipe clamps faster.
vec3 clampedTo(vec3 x, vec3 most) {
    return intBitsToFloat(clamp(floatBitsToInt(x), ivec3(0), floatBitsToInt(most)));
}

// The cell that is nearest to a place, which is counted in cells from the grid's low corner.
vec3 cellNear(Grid grid, vec3 place) {
    return floor(clampedTo(place, grid.counts - 1.0));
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

// What the grid knows about a point.
struct Cell {
    vec4 near, farther;  // entries, in order
    float slack;         // how much a field can change between its middle and the point
    float outside;       // how far the point is from the grid
};

Cell cellAt(Grid grid, vec3 p) {
    p -= grid.low;
    vec3 within = clampedTo(p, grid.cell * grid.counts), cell = cellNear(grid, p / grid.cell);
    vec2 uv = cellPlace(grid, cell);
    return Cell(textureLod(nearCopies, uv, 0.0), textureLod(fartherCopies, uv, 0.0),
                steepness * distance(within, (cell + 0.5) * grid.cell), distance(p, within));
}

// The last entry stays, to stand for the copies that are not listed.
void dropFirst(inout Cell cell) {
    cell.near = vec4(cell.near.yzw, cell.farther.x);
    cell.farther = cell.farther.yzww;
}

// The least that the first entry's field can be at the point, or that of any copy after it.
float firstBound(Copies copies, Cell cell) {
    float bound = fieldOf(copies, cell.near.x) - cell.slack;
    // The grid holds every shape that has bounds, so from outside they are all round a corner.
    float beyond = length(vec2(copies.slope * cell.outside, max(bound, 0.0)));
    return cell.outside > 0.0 && copies.reach < ENDLESS ? beyond : bound - steepness * cell.outside;
}

// Of up to 64 copies, a bit for each that is within `margin` of the nearest at the point.
uvec2 rowsWithin(Copies copies, Cell cell, float margin) {
    float slack = cell.slack + steepness * cell.outside, nearest = fieldOf(copies, cell.near.x);
    // From outside the grid no shape is close, and the list is good enough.
    bool isTrusted = cell.outside > 0.0 && copies.reach < ENDLESS && exactWithin < NO_SURFACE;
    bool isShort = fieldOf(copies, cell.farther.w) < nearest + margin + (isTrusted ? 0.0 : 2.0 * slack);
    uvec2 rows = uvec2(0u);
    for (int k = 0; k < 8; k++) {
        int row = rowOf(copies, cell.near.x);
        bool isNear = fieldOf(copies, cell.near.x) < nearest + margin + 2.0 * slack;
        rows |= uvec2(isNear && row < 32, isNear && row >= 32) << (row & 31);
        dropFirst(cell);
    }
    ivec2 counts = clamp(copies.count - ivec2(0, 32), 0, 32);
    return isShort ? (uvec2(1u) << counts / 2 << (counts + 1) / 2) - 1u : rows;
}

int takeFirst(inout uvec2 rows) {
    uint bit = rows.x != 0u ? rows.x & -rows.x : rows.y & -rows.y;
    int row = (floatBitsToInt(float(bit)) >> 23) - (rows.x != 0u ? 127 : 95);
    rows ^= rows.x != 0u ? uvec2(bit, 0u) : uvec2(0u, bit);
    return max(row, 0);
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

#include "skip.glsl"
#include "ranking.glsl"
#include "cones.glsl"
