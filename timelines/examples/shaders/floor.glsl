// Level ground.
float sdf(vec3 p) {
    return p.y;
}
