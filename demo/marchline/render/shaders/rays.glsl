// The camera. Its jitter within the pixel and its place on the lens are folded into these.
uniform vec3 eye;
uniform vec3 rayCorner;        // through the picture's first pixel
uniform vec3 rayAcross;        // from one column to the next
uniform vec3 rayUp;            // from one row to the next
uniform float footprint;       // half a pixel's width, one unit away
uniform float pitch;           // between rays, in pixels: above 1 when the picture will be enlarged
uniform float targetDistance;
uniform float spill;           // how far samples lie from where rayThrough() aims, in pixels
uniform ivec2 origin;          // of the tile in the picture

const float MISS = 1e30;  // the distance along a ray that hits nothing

vec3 rayThrough(vec2 pixel) {
    return rayCorner + pixel.x * rayAcross + pixel.y * rayUp;
}

// The middle of one of the tile's blocks of pixels.
vec2 middleOf(ivec2 cell, int block) {
    return vec2(origin) + (vec2(cell) + 0.5) * float(block) - 0.5;
}

// How far a block's samples lie from its middle, in half pixels.
float reachOf(int block) {
    return sqrt(2.0) * pitch * (float(block - 1) + 2.0 * spill);
}
