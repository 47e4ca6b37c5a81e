// A quaternion Julia set over a floor.
float sdf(vec3 p) {
    vec4 z = vec4(p, 0.0);
    float size = dot(z, z), slope = 1.0;
    for (int i = 0; i < 11 && size < 64.0; i++) {
        slope *= 4.0 * size;
        z = vec4(z.x * z.x - dot(z.yzw, z.yzw), 2.0 * z.x * z.yzw) + vec4(-0.29, 0.55, 0.32, -0.25);
        size = dot(z, z);
    }
    float fractal = max(0.25 * log(size) * sqrt(size / slope), length(p) - 1.5);
    return min(fractal, p.y + 1.1);
}
