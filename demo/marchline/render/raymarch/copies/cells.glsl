// The copies that are nearest to each cell, for one grid after another.
#define OWNER(grid, measure, list) if (index >= grid.w) owner = grid.z;
#define LIST(grid, measure, list) if (owner == grid.z) entries = list(index - grid.w);

vec4 runPass(ivec2 pixel) {
    int index = (pixel.y >> 1) * 2 * TABLE_WIDTH + 2 * pixel.x + (pixel.y & 1), owner = 0;
    mat2x4 entries = mat2x4(0.0);
    EACH_COPIES(OWNER)
    EACH_COPIES(LIST)
    secondResult = entries[1];
    return entries[0];
}
