// The site leaves a pixel black where a shader discards it.
vec4 runPass(ivec2 pixel) {
    return vec4(0.0);
}
