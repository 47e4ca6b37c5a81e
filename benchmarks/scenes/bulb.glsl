// The Mandelbulb of power 8, by angles.
float sdf(vec3 p) {
    vec3 z = p;
    float radius = length(z), growth = 1.0;
    for (int i = 0; i < 8; i++) {
        if (radius >= 2.0) break;
        vec2 angles = 8.0 * vec2(acos(z.y / radius), atan(z.x, z.z));
        vec2 s = sin(angles), c = cos(angles);
        float seventh = pow(radius, 7.0);
        growth = 8.0 * seventh * growth + 1.0;
        z = p + seventh * radius * vec3(s.x * s.y, c.x, s.x * c.y);
        radius = length(z);
    }
    return 0.5 * radius * log(radius) / growth;
}
