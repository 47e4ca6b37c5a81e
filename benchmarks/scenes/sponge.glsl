// The Menger sponge, five levels deep.
float sdf(vec3 p) {
    vec3 q = abs(p) - 1.0;
    float d = max(q.x, max(q.y, q.z)), scale = 1.0;
    for (int i = 0; i < 5; i++) {
        vec3 r = abs(1.0 - 3.0 * abs(mod(p * scale, 2.0) - 1.0));
        scale *= 3.0;
        vec3 bars = max(r, r.yzx);
        d = max(d, (min(bars.x, min(bars.y, bars.z)) - 1.0) / scale);
    }
    return d;
}
