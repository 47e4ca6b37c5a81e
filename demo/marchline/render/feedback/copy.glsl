// Saves a buffer as a checkpoint, or brings one back.
uniform sampler2D source;

vec4 runPass(ivec2 pixel) {
    return texelFetch(source, pixel, 0);
}
