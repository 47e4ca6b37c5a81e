// The camera, at one sample's place in the pixel and on the lens.
uniform vec3 eye, cameraRight, cameraUp, cameraForward;
uniform vec2 halfFrame;      // half the picture's width and height, one unit away
uniform vec2 lensShear;      // makes rays from all over the lens meet on the plane in focus
uniform vec2 jitter;         // from the pixel's centre, in pixels
uniform float packetSpread;  // how far a packet's rays lie from that, in pixels
uniform float targetDistance;
uniform vec2 pictureSize, outputSize;

// Shapes keep the detail of the output's pixels, so that they do not swell as a window's resolution
// falls. `upscale` is the number of those between two rays.
float upscale = min(outputSize.y / pictureSize.y, 3.0);
float footprint = halfFrame.y / (pictureSize.y * upscale);  // half a pixel, one unit away

// The unit ray through a pixel, counted from the centre of the bottom left one.
vec3 cameraRay(vec2 pixel) {
    vec2 place = halfFrame * (2.0 * (pixel + 0.5 + jitter) / pictureSize - 1.0) - lensShear;
    return normalize(cameraForward + place.x * cameraRight + place.y * cameraUp);
}

// The middle of a block of pixels.
vec2 middleOf(ivec2 cell, int block) {
    return (vec2(cell) + 0.5) * float(block) - 0.5;
}

// How far a block's rays lie from its middle, in half pixels.
float radiusOf(int block) {
    return sqrt(2.0) * upscale * (float(block - 1) + 2.0 * packetSpread);
}
