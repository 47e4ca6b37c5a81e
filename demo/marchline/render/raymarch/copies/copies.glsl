// All the copies of a layer or a group, joined. Each such layer has its own copy of this file, in
// which OWN is the prefix of its names, and COPY that of the layer whose values the table has.
uniform ivec4 OWN_rows;   // their count, the mask of a row's bits, their first texel, and the stride
uniform ivec4 OWN_index;  // the tree's first texel and its depth; the grid's row and its first cell
uniform float OWN_blend;

vec4 OWN_low = texelFetch(copyGrids, ivec2(0, OWN_index.z), 0);
vec4 OWN_cell = texelFetch(copyGrids, ivec2(1, OWN_index.z), 0);
Grid OWN_grid = Grid(OWN_low.xyz, OWN_cell.xyz, texelFetch(copyGrids, ivec2(2, OWN_index.z), 0).xyz, OWN_index.w);
Copies OWN_copies = Copies(OWN_rows.x, OWN_rows.y, OWN_rows.z, OWN_rows.w, OWN_index.x, OWN_index.y,
                           OWN_low.w, OWN_cell.w);

bool OWN_isHidden() {
    return HAS_SDF == 0 || OWN_rows.x == 0 || (IS_GLASS == 1 && hidesGlass);
}

Nearest OWN_nearest(vec3 p) {
    Grid grid = OWN_grid;
    Copies copies = OWN_copies;
    vec3 within = clamp(p, grid.low, grid.low + grid.cell * grid.counts);
    vec3 cell = min(floor((within - grid.low) / grid.cell), grid.counts - 1.0);
    ivec2 pixel = cellPixel(grid.first + int(cell.x + grid.counts.x * (cell.y + grid.counts.y * cell.z)));
    vec4 near = texelFetch(nearCopies, pixel, 0), farther = texelFetch(fartherCopies, pixel, 0);
    float slack = steepness * distance(within, grid.low + (cell + 0.5) * grid.cell);
    float outside = distance(p, within), blend = SMOOTH == 1 ? OWN_blend : 0.0;

    Nearest nearest = Nearest(vec4(NO_SURFACE), ivec4(-1), NO_SURFACE), found = nearest;
    Walk walk;
    float enough = NO_SURFACE;  // what a bound must reach to stand in for the copies behind it
    int listed = 0;
    do {
        bool isListed = listed++ < 8;
        if (isListed) walk = walkFrom(rowOf(copies, near.x));
        int row = visit(copies, p, isListed ? NO_SURFACE : enough, walk);
        float field = row < 0 ? NO_SURFACE : COPY_distance(p);
#if SMOOTH
        include(nearest, field, row);
#else
        if (row >= 0 && !(field >= nearest.fields.x)) nearest = Nearest(vec4(field), ivec4(row), 0.0);
#endif
        float least = nearest.fields.x;
        enough = min(least + blend, max(exactWithin + 1.5 * blend, 0.5 * least));

        near = vec4(near.yzw, farther.x);
        farther = farther.yzww;
        float bound = fieldOf(copies, near.x) - slack;
        // The grid holds every shape that has bounds, so they are all round a corner from outside it.
        float beyond = length(vec2(copies.slope * outside, max(bound, 0.0)));
        bound = outside > 0.0 && copies.reach < ENDLESS ? beyond : bound - steepness * outside;
        nearest.rest = isListed ? bound : walk.rest;
        if (OWN_isHidden()) break;
        bool isTrusted = listed == 8 && exactWithin < NO_SURFACE && bound > TRUSTED * abs(least) + blend;
        if (isListed ? !(bound < enough) || isTrusted : isOver(copies, walk)) {
            found = nearest;
            found.rest = max(nearest.rest, exactWithin + 0.5 * blend);
            break;
        }
    } while (true);
    return found;
}

float OWN_joined(Nearest nearest) {
#if SMOOTH
    return min(seamField(nearest, OWN_blend), nearest.rest - 0.5 * OWN_blend);
#else
    return nearest.rest < nearest.fields.x ? nearest.rest : nearest.fields.x;  // keeps a NaN
#endif
}

float OWN_distance(vec3 p) {
    return OWN_joined(OWN_nearest(p));
}

Surface OWN_surface(vec3 p, Material plain) {
    Nearest nearest = OWN_nearest(p);
    vec4 shares = SMOOTH == 1 ? seamShares(nearest.fields, OWN_blend) : vec4(1.0, 0.0, 0.0, 0.0);
    Surface surface = Surface(0.0, plain, 0.0);
    float sum = 0.0;
    ivec4 rows = nearest.rows;
    do {
        chooseCopy(OWN_copies, max(rows.x, 0));
        Surface own = COPY_surface(p, plain);
        surface = sum == 0.0 ? own : mixSurfaces(surface, own, shares.x / (sum + shares.x), 0.0);
        sum += shares.x;
        shares = vec4(shares.yzw, 0.0);
        rows = rows.yzww;
    } while (SMOOTH == 1 && shares.x > 0.0);
    surface.distance = OWN_joined(nearest);
    return surface;
}

Volume OWN_volume(vec3 p) {
    Volume v = EMPTY_VOLUME;
#if HAS_VOLUME
    for (int row = 0; row < OWN_rows.x; row++) {
        chooseCopy(OWN_copies, row);
        v = addVolumes(v, COPY_volume(p));
    }
#endif
    return v;
}

// One copy's reach and slope, within a cone round a direction from its origin. The cone is marched
// inwards, so whatever it skips is known to be empty.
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
    float slope = COPY_distance(4.0 * reach * direction) / (3.0 * reach);
    return vec2(reach < FARTHEST ? reach : ENDLESS, slope > spread ? slope : spread);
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
