// A six-legged creature, modelled from capsules that are blended together.
float capsule(vec3 p, vec3 a, vec3 b, float from, float to) {
    float along = clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
    return distance(p, mix(a, b, along)) - mix(from, to, along);
}

float blend(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * width);
}

float sdf(vec3 p) {
    p.x = abs(p.x);
    float d = capsule(p, vec3(0.0, 0.9, -0.5), vec3(0.0, 0.95, 0.4), 0.28, 0.25);
    d = blend(d, capsule(p, vec3(0.0, 1.1, 1.1), vec3(0.0, 0.9, 1.9), 0.5, 0.25) + 0.01 * sin(25.0 * p.z), 0.2);
    d = blend(d, distance(p, vec3(0.0, 1.15, -1.0)) - 0.34, 0.2);
    d = blend(d, distance(p, vec3(0.22, 1.3, -1.18)) - 0.15, 0.02);
    d = blend(d, capsule(p, vec3(0.1, 1.4, -1.0), vec3(0.5, 2.1, -1.5), 0.03, 0.012), 0.08);
    for (int leg = -1; leg < 2; leg++) {
        float z = float(leg);
        vec3 knee = vec3(0.95, 1.35, 0.75 * z);
        d = blend(d, capsule(p, vec3(0.2, 0.85, 0.35 * z), knee, 0.1, 0.07), 0.1);
        d = blend(d, capsule(p, knee, vec3(1.5, 0.0, 1.3 * z), 0.08, 0.03), 0.05);
    }
    return min(d, p.y);
}
