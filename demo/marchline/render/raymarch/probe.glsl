// The field at given points.
uniform sampler2D points;

vec4 runPass(ivec2 pixel) {
    return vec4(fieldDistance(texelFetch(points, pixel, 0).xyz));
}
