// Follows an effect whose sdf has been renamed, and stands in for it: the sum of everything in
// the material at p, which is NaN if any part is.
float sdf(vec3 p) {
    vec2 e = vec2(1e-3, 0.0);
    vec3 slope = vec3(audited_sdf(p + e.xyy), audited_sdf(p + e.yxy), audited_sdf(p + e.yyx));
    slope -= audited_sdf(p);
    vec3 normal = dot(slope, slope) > 1e-20 ? normalize(slope) : vec3(0.0, 1.0, 0.0);
    Material m = plainMaterial(normal, normal, e.x);
    surface(p, m);
    return sumOfMaterial(m);
}
