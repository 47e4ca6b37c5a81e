// A pseudo-Kleinian limit set, seen from within.
float sdf(vec3 p) {
    const vec3 SIZE = vec3(0.92, 0.95, 0.9);
    float scale = 1.0;
    for (int i = 0; i < 9; i++) {
        p = 2.0 * clamp(p, -SIZE, SIZE) - p;
        float k = max(1.0 / dot(p, p), 1.0);
        p *= k;
        scale *= k;
    }
    float radius = length(p.xz);
    return 0.7 * max(radius - 0.9, abs(radius * p.y) / length(p)) / scale;
}
