// One layer's table and grid, and how to fill the grid. Each layer with copies has its own copy of this
// file, in which OWN is the prefix of its names, and COPY that of the layer whose values the table has.
uniform ivec4 OWN_rows;   // their count, the mask of a row's bits, their first texel, and the stride
uniform ivec4 OWN_index;  // the tree's first texel and leaf; the grid's row and its first cell
uniform float OWN_blend;  // the widest seam

vec4 OWN_low = gridTexel(OWN_index.z, 0), OWN_cell = gridTexel(OWN_index.z, 1);
Grid OWN_grid = Grid(OWN_low.xyz, OWN_cell.xyz, gridTexel(OWN_index.z, 2).xyz, float(OWN_index.w));
Copies OWN_copies = Copies(OWN_rows.x, OWN_rows.y, OWN_rows.z, OWN_rows.w, OWN_index.x, OWN_index.y,
                           OWN_low.w, OWN_cell.w);

// One copy's reach within a cone, a radius well beyond that, and its field there. The cone is marched
// inwards, so whatever it skips is known to be empty. It stops early at a reach that is `known` of others.
vec3 OWN_measure(int row, vec3 direction, float spread, float known) {
    copyAt = OWN_rows.z + row * OWN_rows.w;
    copyPlace = vec4(0.0, 0.0, 0.0, 1.0);
    float reach = FARTHEST_REACH, next = reach, last, field;
    int steps = 0;
    do {
        last = reach;
        reach = next;
        field = COPY_distance(reach * direction);
        // From afar many fields overestimate, so steps are limited.
        float least = known > 0.0 ? clamp(4.0 * known, reach / 16.0, reach / 4.0) : 0.5 * reach;
        next = max(emptyDownTo(reach, field, spread), least);
    } while (next < 0.99 * reach && reach > known && ++steps < 48);
    // A cone's rim stops it early. A larger ball from further out fits closer, unless it overestimates.
    float beyond = COPY_distance(4.0 * reach * direction);
    if (beyond - field <= 3.001 * reach) next = min(next, emptyDownTo(4.0 * reach, beyond, spread));
    bool overshot = known > 0.0 && field < -0.1 * reach;
    return vec3(reach < FARTHEST_REACH ? (overshot ? last : 1.02 * next) : ENDLESS, 4.0 * reach, beyond);
}

// The entries of a block of 2x2x2 cells, from the tree; or of a cell, from its block's if those will do.
mat3x4 OWN_list(int index, bool isBlock) {
    Copies copies = OWN_copies;
    Grid grid = OWN_grid, blocks = Grid(grid.low, 2.0 * grid.cell, 0.5 * grid.counts, grid.first / 8.0);
    if (isBlock) grid = blocks;
    vec3 cell = cellOf(float(index) - grid.first, grid.counts), p = grid.low + (cell + 0.5) * grid.cell;
    vec2 uv = cellPlace(blocks, cellNear(blocks, 0.5 * cell));
    Cell given = Cell(textureLod(nearCopies, uv, 0.0), textureLod(fartherCopies, uv, 0.0), 0.0, 0.0);
    vec4 farthest = textureLod(cellSpheres, uv, 0.0);
    // No search may run out of entries near a surface, nor be left with a poor bound elsewhere.
    float slack = 0.5 * steepness * length(grid.cell), rest = fieldOf(copies, farthest.w) - slack;
    bool walks = isBlock || rest < 1.3 * slack + 0.5 * max(given.near.x - 2.0 * slack, 0.0);

    Ranking ranks = Ranking(UNRANKED, UNRANKED, UNRANKED);
    Walk walk = walkFrom(copies, isBlock ? rowNear(copies, p) : rowOf(copies, given.near.x));
    int left = cell.z >= grid.counts.z ? 0 : walks ? 1 : min(12, copies.count);
    while (left > 0) {
        if (!walks) walk = walkFrom(copies, rowOf(copies, given.near.x));
        float last = entriesOf(isBlock ? ranks.farthest : ranks.farther).w;
        int row = visit(copies, p, walks ? last - TOLERANCE * max(entriesOf(ranks.near).x, 0.0) : NO_SURFACE, walk);
        rank(ranks, row < 0 ? NO_SURFACE : entryOf(copies, COPY_distance(p), row));
        dropFirst(given);
        given.farther.w = farthest.x;
        farthest = farthest.yzww;
        left = walks ? int(!isOver(copies, walk)) : left - 1;
    }
    rest = walks ? walk.rest : rest;
    vec4 near = entriesOf(copies, ranks.near, rest);
    return mat3x4(near, entriesOf(copies, ranks.farther, rest),
                  isBlock ? entriesOf(copies, ranks.farthest, rest) : packedSpheres(copies, grid, p, near));
}
