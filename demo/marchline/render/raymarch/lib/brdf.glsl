// How a material scatters light: a Lambertian diffuse lobe and a GGX specular one. `view` and
// `light` are unit vectors away from the surface.

vec3 diffuseAlbedo(Material m) {
    return m.color * (1.0 - m.metallic);
}

// The specular reflectance at normal incidence.
vec3 f0(Material m) {
    return mix(vec3(0.04), m.color, m.metallic);
}

// Schlick's approximation, flattened by roughness.
vec3 fresnel(Material m, float cosine) {
    float grazing = 1.0 - abs(cosine), gloss = (1.0 - m.roughness) * grazing * grazing;
    return mix(f0(m), vec3(1.0), gloss * gloss * grazing);
}

// Pi times the BRDF, so that a white matte surface that faces a light of 1 gives 1.
vec3 brdf(Material m, vec3 normal, vec3 view, vec3 light) {
    vec3 halfway = view + light;
    float lengthSquared = dot(halfway, halfway) + 1e-6, NoH = dot(normal, halfway);
    float alpha = m.roughness * m.roughness + 0.01, alphaSquared = alpha * alpha;
    float spread = NoH * NoH / lengthSquared * (alphaSquared - 1.0) + 1.0;
    // Kelemen's visibility term, 1 / (4 LoH^2), kept finite at grazing angles.
    float V = 1.0 / (lengthSquared + 0.02);
    // The GGX distribution. The last term caps the peak, which would sparkle on a mirror.
    float D = alphaSquared / (spread * spread + 0.005 * alphaSquared * V * V);
    return diffuseAlbedo(m) + f0(m) * (D * V);
}
