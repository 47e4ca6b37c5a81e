// Towers of random heights, with a ledge at every storey.
float box(vec3 p, vec3 size) {
    vec3 q = abs(p) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

float sdf(vec3 p) {
    vec2 first = floor(p.xz / 3.0 - 0.5);
    float d = p.y;
    for (int i = 0; i < 4; i++) {
        vec2 plot = first + vec2(i & 1, i >> 1);
        float chance = fract(43.7 * sin(dot(plot, vec2(12.9, 7.3)))), height = 1.0 + 4.0 * chance * chance;
        vec3 q = p - vec3(3.0 * plot.x + 1.5, 0.0, 3.0 * plot.y + 1.5);
        float storey = 0.5 * clamp(round(q.y / 0.5), 0.0, floor(height / 0.5));
        d = min(d, min(box(q, vec3(0.8, height, 0.8)), box(q - vec3(0.0, storey, 0.0), vec3(0.87, 0.04, 0.87))));
    }
    return min(d, max(p.y - 5.0, 0.0) + 2.0);
}
