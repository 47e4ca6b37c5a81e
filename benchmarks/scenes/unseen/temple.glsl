// A temple: steps, fluted columns and a gabled roof.
float box(vec3 p, vec3 size) {
    vec3 q = abs(p) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

float sdf(vec3 p) {
    float d = p.y;
    for (int i = 0; i < 4; i++) {
        d = min(d, box(p, vec3(5.0 - 0.3 * float(i), 0.15 * float(i + 1), 7.4 - 0.3 * float(i))) - 0.01);
    }
    vec3 q = p;
    q.xz -= 1.4 * (clamp(floor(p.xz / 1.4), vec2(-3.0, -4.0), vec2(2.0, 3.0)) + 0.5);
    float shaft = length(q.xz) - 0.32 + 0.02 * p.y + 0.012 * abs(sin(8.0 * atan(q.z, q.x)));
    float column = min(max(0.9 * shaft, p.y - 3.6), box(q - vec3(0.0, 3.6, 0.0), vec3(0.36, 0.08, 0.36)));
    float roof = max(box(p - vec3(0.0, 4.7, 0.0), vec3(4.1, 1.0, 5.5)), 0.96 * (p.y - 5.4 + 0.3 * abs(p.x)));
    return min(min(d, roof), max(column, -box(p, vec3(2.8, 9.0, 4.2))));
}
