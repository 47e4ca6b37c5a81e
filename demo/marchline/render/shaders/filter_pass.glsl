// The result of one of a filter's earlier passes. Each has its own copy.
uniform sampler2D drawn;

vec3 read(vec2 uv) {
    return textureLod(drawn, uv, 0.0).rgb;
}
