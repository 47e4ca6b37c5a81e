// A tunnel bored through two gyroids, one within the other.
float gyroid(vec3 p, float scale) {
    p *= scale;
    return dot(sin(p), cos(p.yzx)) / scale;
}

float sdf(vec3 p) {
    float wall = 0.6 * (abs(gyroid(p, 1.3)) - 0.12 + 0.15 * gyroid(p, 9.0));
    return max(wall, 1.1 - length(p.xy));
}
