// Shrinks a picture of any size into a pass, losing no highlight however small.
// Define `vec3 light(vec2 uv)` before including this.

// The mean of light() over this pixel. Each tap averages a block of 2x2 of the picture's pixels,
// and counts by how much of the block lies in this pixel.
vec3 shrink(vec2 uv) {
    vec2 blocks = 0.5 * pictureSize;
    vec2 extent = blocks / resolution;
    vec2 low = uv * blocks - 0.5 * extent, high = low + extent;
    vec3 sum = vec3(0.0);
    vec2 block = floor(low + 1e-3);
    float left = block.x;
    do {
        vec2 overlap = min(block + 1.0, high) - max(block, low);
        sum += overlap.x * overlap.y * light((block + 0.5) / blocks);
        block = block.x + 1.001 < high.x ? block + vec2(1.0, 0.0) : vec2(left, block.y + 1.0);
    } while (block.y + 1e-3 < high.y);
    return sum / (extent.x * extent.y);
}
