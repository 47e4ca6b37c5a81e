uniform float size = 1.0;

float sdf(vec3 p) {
    return length(p) - size;
}
