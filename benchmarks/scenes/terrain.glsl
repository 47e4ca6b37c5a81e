// A landscape: six octaves of value noise.
float hash(vec2 cell) {
    vec2 q = 47.0 * fract(cell * 0.3183 + vec2(0.37, 0.11));
    return fract(q.x * q.y * (q.x + q.y));
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = fract(p);
    f *= f * (3.0 - 2.0 * f);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), f.x), f.y);
}

float sdf(vec3 p) {
    vec2 q = 0.25 * p.xz;
    float height = 0.0, size = 2.0;
    for (int octave = 0; octave < 6; octave++) {
        height += size * noise(q);
        q = mat2(1.6, 1.2, -1.2, 1.6) * q;
        size *= 0.42;
    }
    return 0.6 * (p.y - height);
}
