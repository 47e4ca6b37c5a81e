// The copies that are nearest to each cell, for one grid after another. It runs first for blocks of
// cells, with twelve entries each, and then reads those in place of the cells'.
uniform bool listsBlocks;

#define OWNER(grid, measure, list) if ((listsBlocks ? 8 * index : index) >= grid.w) owner = grid.z;
#define LIST(grid, measure, list) if (owner == grid.z) entries = list(index, listsBlocks);

vec4 runPass(ivec2 pixel) {
    int index = (pixel.y >> 1) * 2 * TABLE_WIDTH + 2 * pixel.x + (pixel.y & 1), owner = 0;
    mat3x4 entries = mat3x4(0.0);
    EACH_COPIES(OWNER)
    EACH_COPIES(LIST)
    secondResult = entries[1];
    thirdResult = entries[2];
    return entries[0];
}
