// What the coarse pass finds for each block of 2x2 pixels, and the class that the block is given.
#include "lib/camera.glsl"

uniform sampler2D coarseLight;     // radiance()
uniform sampler2D coarseSurfaces;  // x: the sun's visibility beyond the near field; y: depthCode(); z: flags;
                                   // w: 1 where the cones found nothing, and so there is no start
uniform sampler2D coarseStarts;    // the start and the gap of the block's Beam
uniform sampler2D classes;         // rgb: the light again, up to 1; a: the class
uniform vec4 classesExtent;
uniform vec2 classesTexel;

// The flags, which are summed.
const float SOLID = 0.2;        // the ray hit something
const float SUNWARD = 0.2;      // and knows the sun's visibility there
const float FINE_DETAIL = 0.5;  // the block's pixels may not all see the same smooth surface

const bool HAS_SHARP_SKY = SKY_IMAGE + BACKDROP > 0;  // an image, which each pixel must read

// The classes. A block that can be interpolated gets 0.
const float UNEVEN_LIGHT = 0.6;    // on a flat surface
const float UNEVEN_SURFACE = 1.0;

// Depth in one byte, for comparing neighbours: it wraps round every 400 pixels' widths or so, at any
// distance. A float's bits stand in for its logarithm.
float depthCode(float t) {
    return fract(float(floatBitsToInt(t) >> 8) / (32768.0 * 1000.0 * upscale * footprint));
}

// A pixel's texture coordinates in the G-buffer.
vec2 coarsePlace(ivec2 pixel) {
    return min((vec2(pixel) + 0.5) * 0.5 * classesTexel, classesExtent.zw);
}

vec4 blockOf(ivec2 pixel) {
    return textureLod(classes, coarsePlace(pixel), 0.0);
}
