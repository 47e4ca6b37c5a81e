// Turns a sum of samples into their mean.
uniform sampler2D source;
uniform float weight;

vec4 runPass(ivec2 pixel) {
    return weight * texelFetch(source, pixel, 0);
}
