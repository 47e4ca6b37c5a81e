// How a material scatters light: a Lambertian diffuse lobe and a GGX specular one, which for glass
// also refracts. `view` and `light` are unit vectors away from the surface.
#include "trace.glsl"
#include "random.glsl"

float strength(vec3 weight) {
    return max(weight.r, max(weight.g, weight.b));
}

vec3 diffuseAlbedo(Material m) {
    return m.color * ((1.0 - m.metallic) * (1.0 - m.transmission));
}

// The specular reflectance at normal incidence.
vec3 f0(Material m) {
    float amplitude = (m.ior - 1.0) / (m.ior + 1.0);
    return mix(vec3(amplitude * amplitude), m.color, m.metallic);
}

// Schlick's approximation, flattened by roughness. At an index of 1 there is no boundary to reflect.
vec3 fresnel(Material m, float cosine) {
    float grazing = 1.0 - abs(cosine), gloss = (1.0 - m.roughness) * grazing * grazing;
    float f90 = min(5.0 * (m.ior - 1.0) + m.metallic, 1.0);
    return mix(f0(m), vec3(f90), gloss * gloss * grazing);
}

// Pi times the BRDF, so that a white matte surface that faces a light of 1 gives 1. A light's angular
// width, `spread`, widens its highlight.
vec3 brdf(Material m, vec3 view, vec3 light, float spread) {
    vec3 halfway = view + light;
    float lengthSquared = dot(halfway, halfway) + 1e-6, NoH = dot(m.normal, halfway);
    float alpha = min(m.roughness * m.roughness + 0.25 * spread, 1.0) + 0.01, alphaSquared = alpha * alpha;
    float lobe = NoH * NoH / lengthSquared * (alphaSquared - 1.0) + 1.0;
    // Kelemen's visibility term, 1 / (4 LoH^2), kept finite at grazing angles.
    float V = 1.0 / (lengthSquared + 0.02);
    // The GGX distribution. The last term caps the peak, which would sparkle on a mirror.
    float D = alphaSquared / (lobe * lobe + 0.005 * alphaSquared * V * V);
    return diffuseAlbedo(m) + f0(m) * (D * V);
}

// A direction with a density that follows the cosine to the normal.
vec3 sampleDiffuse(vec3 normal, vec2 u) {
    float angle = 2.0 * PI * u.x;
    return basisAround(normal) * vec3(sqrt(u.y) * vec2(cos(angle), sin(angle)), sqrt(1.0 - u.y));
}

// One of the GGX microfacets that the view can see (Dupuy and Benyoub, Sampling Visible GGX Normals
// with Spherical Caps).
vec3 sampleMicrofacet(vec3 normal, vec3 view, float roughness, vec2 u) {
    mat3 basis = basisAround(normal);
    vec3 stretch = vec3(vec2(roughness * roughness), 1.0), local = view * basis;
    local = normalize(stretch * vec3(local.xy, max(local.z, 1e-3)));
    vec3 cap = onSphere(vec2(u.x, 0.5 * u.y * (1.0 + local.z)));
    return basis * normalize(stretch * (cap + local) + vec3(0.0, 0.0, 1e-6));
}

// The density with which reflecting about sampleMicrofacet() gives a direction.
float reflectionDensity(vec3 normal, vec3 view, vec3 direction, float roughness) {
    float alphaSquared = roughness * roughness * roughness * roughness, NoV = max(dot(normal, view), 1e-3);
    float NoH = dot(normal, normalize(view + direction)), lobe = NoH * NoH * (alphaSquared - 1.0) + 1.0;
    return alphaSquared / (2.0 * PI * lobe * lobe * (NoV + sqrt(mix(NoV * NoV, 1.0, alphaSquared))));
}
