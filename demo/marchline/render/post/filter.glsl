// Runs one function of a filter, and keeps the inverse depth for the next.
vec4 runPass(ivec2 pixel) {
    vec2 uv = (vec2(pixel) + 0.5) / resolution;
    return vec4(ENTRY(uv), readBuffer(source, sourceExtent, uv).a);
}
