// The result of one of a filter's earlier passes. Each has its own copy of this file.
uniform sampler2D OWN_result;

vec3 OWN_read(vec2 uv) {
    return textureLod(OWN_result, uv, 0.0).rgb;
}
