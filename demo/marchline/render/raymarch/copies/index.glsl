// One layer's table and grid, and how to fill the grid. Each layer with copies has its own copy of this
// file, in which OWN is the prefix of its names, and COPY that of the layer whose values the table has.
uniform ivec4 OWN_rows;   // their count, the mask of a row's bits, their first texel, and the stride
uniform ivec4 OWN_index;  // the tree's first texel and its depth; the grid's row and its first cell
uniform float OWN_blend;  // the widest seam

vec4 OWN_low = texelFetch(copyGrids, ivec2(0, OWN_index.z), 0);
vec4 OWN_cell = texelFetch(copyGrids, ivec2(1, OWN_index.z), 0);
Grid OWN_grid = Grid(OWN_low.xyz, OWN_cell.xyz, texelFetch(copyGrids, ivec2(2, OWN_index.z), 0).xyz, OWN_index.w);
Copies OWN_copies = Copies(OWN_rows.x, OWN_rows.y, OWN_rows.z, OWN_rows.w, OWN_index.x, OWN_index.y,
                           OWN_low.w, OWN_cell.w);

// One copy's reach within a cone round a direction from its origin, and its field four times as far
// out. The cone is marched inwards, so whatever it skips is known to be empty.
vec2 OWN_measure(int row, vec3 direction, float spread) {
    copyAt = OWN_rows.z + row * OWN_rows.w;
    copyPlace = vec4(0.0, 0.0, 0.0, 1.0);
    const float FARTHEST = 1e4;
    float reach = FARTHEST, step = 0.0;
    int steps = 0;
    do {
        reach -= step;
        step = COPY_distance(reach * direction) / steepness - spread * reach;
        step = isnan(step) ? 0.0 : min(step, 0.5 * reach);
    } while (step > 0.01 * reach && ++steps < 48);
    return vec2(reach < FARTHEST ? reach : ENDLESS, COPY_distance(4.0 * reach * direction));
}

// The entries of one of the grid's cells.
mat2x4 OWN_list(int index) {
    Copies copies = OWN_copies;
    ivec3 counts = ivec3(OWN_grid.counts);
    ivec3 cell = ivec3(index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y));
    vec3 p = OWN_grid.low + (vec3(cell) + 0.5) * OWN_grid.cell;
    vec4 near = vec4(entryOf(copies, NO_SURFACE, 0)), farther = near;
    mat2x4 found = mat2x4(near, farther);
    Walk walk = walkFrom(rowNear(copies, p));
    do {
        int row = visit(copies, p, farther.w - TOLERANCE * max(near.x, 0.0), walk);
        float entry = row < 0 ? farther.w : entryOf(copies, COPY_distance(p), row);
        farther = min(farther, max(vec4(near.w, farther.xyz), entry));
        near = min(near, max(vec4(entry, near.xyz), entry));
        if (cell.z >= counts.z) break;
        if (isOver(copies, walk)) {
            // No entry may claim more than is known of the copies that were passed over.
            int rest = floatBitsToInt(entryOf(copies, walk.rest, 0));
            ivec4 rows = floatBitsToInt(near) & copies.rowMask, fartherRows = floatBitsToInt(farther) & copies.rowMask;
            found = mat2x4(min(near, intBitsToFloat(rest | rows)), min(farther, intBitsToFloat(rest | fartherRows)));
            break;
        }
    } while (true);
    return found;
}
