// What a scout notes for the pixels round it, in four bytes.
// x: clearance to the sun; y: openness; z: depth, as a phase; w: the sum of some of these.
#include "rays.glsl"

const float SOLID = 0.2;     // it hit something
const float SUNWARD = 0.2;   // and knows the clearance there
const float DOUBTFUL = 0.5;  // it saw signs of detail finer than its block

// Goes round once in about 400 pixels' widths of depth, at any distance. A float's bits stand in
// for its logarithm.
float phaseOf(float t) {
    return fract(float(floatBitsToInt(t) >> 8) / (32768.0 * 1000.0 * pitch * footprint));
}
