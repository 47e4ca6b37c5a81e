// A fractal that fills the picture: spheres inverted into one another.
float sdf(vec3 p) {
    float scale = 1.0;
    for (int i = 0; i < 8; i++) {
        p = mod(p + 1.0, 2.0) - 1.0;
        float inversion = 1.15 / dot(p, p);
        p *= inversion;
        scale *= inversion;
    }
    return 0.3 * abs(p.y) / scale;
}
