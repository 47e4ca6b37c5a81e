// Square blocks, for the filter and the transition that pixelate.

const int TAPS = 4;  // along each side of a block, so that it does not flicker as things move

// One of the places that stand for the block that holds uv. The blocks are `side` pixels wide.
vec2 blockTap(vec2 uv, float side, int tap) {
    vec2 middle = floor(0.5 * resolution), block = floor((uv * resolution - middle) / side);
    vec2 within = (vec2(tap % TAPS, tap / TAPS) + 0.5) / float(TAPS);
    return (middle + block * side + 0.5 + within * (side - 1.0)) / resolution;
}
