// What a scout notes for the pixels round it, in four bytes.
// x: clearance to the sun; y: openness; z: depth, as a phase; w: the sum of some of these.
#include "rays.glsl"

const float SOLID = 0.2;     // it hit something
const float SUNWARD = 0.2;   // and knows the clearance there
const float DOUBTFUL = 0.5;  // it saw signs of detail finer than its block

// The sift pass's verdicts on a block that needs rays of its own; the others get 0. A block has 9
// of the 16 parts in its pixels' bilinear reads, so those too pass WANTED just when it does.
const float ROUGH = 1.0;
const float PLAIN = 1.125;  // only its light varies, not its surface
const float WANTED = 0.53;

// Goes round once in about 400 pixels' widths of depth, at any distance. A float's bits stand in
// for its logarithm.
float phaseOf(float t) {
    return fract(float(floatBitsToInt(t) >> 8) / (32768.0 * 1000.0 * pitch * footprint));
}
