// The camera. Its jitter within the pixel and its place on the lens are folded into these.
uniform vec3 eye;
uniform vec3 rayCorner;        // through the picture's first pixel
uniform vec3 rayAcross;        // from one column to the next
uniform vec3 rayUp;            // from one row to the next
uniform float footprint;       // half a pixel's width, one unit away
uniform float targetDistance;
uniform ivec2 origin;          // of the tile in the picture

vec3 rayThrough(vec2 pixel) {
    return rayCorner + pixel.x * rayAcross + pixel.y * rayUp;
}
