// A floor seen at a grazing angle, with rings standing on it.
float sdf(vec3 p) {
    vec3 q = vec3(mod(p.x, 5.0) - 2.5, p.y - 0.6, mod(p.z, 5.0) - 2.5);
    float ring = length(vec2(length(q.xy) - 0.5, q.z)) - 0.12;
    return min(p.y, ring);
}
