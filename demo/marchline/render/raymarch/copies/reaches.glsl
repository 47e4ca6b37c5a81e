// How far copies reach. It runs first for a few, with a row for each and a column for each direction.
// If other shapes are among the copies it runs again for them all, with fewer and wider cones: enough
// to find any that reaches further.
uniform ivec2 measuredTexels;  // the first and the number of those that list the few: a table and a row
uniform bool checksAll;
uniform sampler2D copyGrids;   // from the first run
uniform vec2 resolution;

const int SHARES = 4;  // of a copy's cones, each in a pixel of its own; __init__.py has the same

#define MEASURE(grid, measure, list) if (table == grid.z) own = measure(row, direction, spreadOf(count), known);

vec4 runPass(ivec2 pixel) {
    ivec2 listed = pixel.y < measuredTexels.y ? ivec2(tableTexel(measuredTexels.x + pixel.y)) : ivec2(-1);
    int table = listed.x, row = listed.y;
    float count = resolution.x, index = float(pixel.x), stride = count, known = 0.0;
    if (checksAll) {
        table = tableWith(CHECKS, pixel.y, textureSize(copyGrids, 0).y);
        vec4 checks = headTexel(table, CHECKS);
        float slope = texelFetch(copyGrids, ivec2(1, table), 0).w / steepness;
        row = ((pixel.y - int(checks.x)) * int(resolution.x) + pixel.x) / SHARES;
        known = max(texelFetch(copyGrids, ivec2(0, table), 0).w, 1e-6);
        count = min(ceil(40.0 / (slope * slope)), count);
        index = float(pixel.x % SHARES);
        stride = float(SHARES);
        if (row >= int(checks.z)) table = -1;
    }
    vec3 found = vec3(0.0);
    while (table >= 0 && index < count) {
        vec3 direction = directionOf(index, count), own = found;
        EACH_COPIES(MEASURE)
        found = own.x > found.x ? own : found;
        index += stride;
    }
    return vec4(found, 0.0);
}
