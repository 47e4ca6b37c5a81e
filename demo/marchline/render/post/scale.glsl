// Turns a partial sum of samples into their mean.
uniform sampler2D source;
uniform float factor;

vec4 runPass(ivec2 pixel) {
    return factor * texelFetch(source, pixel, 0);
}
