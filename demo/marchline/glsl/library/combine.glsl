// Ways to make one distance from two. If neither overestimates, nor does the result.

// Both shapes.
float unite(float a, float b) {
    return min(a, b);
}

// What the shapes share.
float intersect(float a, float b) {
    return max(a, b);
}

// Shape a with b cut out of it.
float subtract(float a, float b) {
    return max(a, -b);
}

// A union that is filleted wherever the distances are within `width` of each other.
float uniteSmooth(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(width, 1e-20));
}

// An intersection with rounded edges.
float intersectSmooth(float a, float b, float width) {
    return -uniteSmooth(-a, -b, width);
}

// A cut with rounded edges.
float subtractSmooth(float a, float b, float width) {
    return intersectSmooth(a, -b, width);
}

// The share of b in uniteSmooth, from 0 to 1, for mixing materials across the seam.
float seam(float a, float b, float width) {
    return clamp(0.5 + 0.5 * (a - b) / max(width, 1e-20), 0.0, 1.0);
}

// A union with a flat bevel that reaches `width` along each of two square faces.
float uniteChamfer(float a, float b, float width) {
    // 1 / sqrt(2) would be exact where faces meet square, but too steep where they run alike.
    return min(min(a, b), 0.5 * (a + b - width));
}

// An intersection with bevelled edges.
float intersectChamfer(float a, float b, float width) {
    return -uniteChamfer(-a, -b, width);
}

// A cut with bevelled edges.
float subtractChamfer(float a, float b, float width) {
    return intersectChamfer(a, -b, width);
}

// Grows a shape by `radius`, which rounds its edges.
float rounded(float d, float radius) {
    return d - radius;
}

// Hollows a shape, leaving a wall centred on its surface.
float shell(float d, float thickness) {
    return abs(d) - 0.5 * thickness;
}

// Shape a at amount 0, turning into b at 1.
float morphBetween(float a, float b, float amount) {
    return mix(a, b, clamp(amount, 0.0, 1.0));
}
