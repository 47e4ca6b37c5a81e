// Twelve balls that melt into one another and into the floor.
float melt(float a, float b) {
    float overlap = max(0.6 - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / 2.4;
}

float sdf(vec3 p) {
    float d = p.y + 1.2;
    for (int i = 0; i < 12; i++) {
        vec3 centre = vec3(2.2, 1.1, 1.4) * sin(float(i + 1) * vec3(1.7, 2.9, 4.3));
        d = melt(d, distance(p, centre) - 0.3 - 0.025 * float(i));
    }
    return d;
}
