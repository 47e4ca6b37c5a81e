// What an effect's surface() and volume() receive. MATERIAL_FIELDS lists glsl/settings/material.glsl.
#define MATERIAL_DECLARE(type, name, index, initial) type name;
#define MATERIAL_RESET(type, name, index, initial) m.name = initial;
#define MATERIAL_MIX(type, name, index, initial) a.name = mix(a.name, b.name, share);
#define MATERIAL_ADD(type, name, index, initial) sum += m.name;

struct Material {
    MATERIAL_FIELDS(MATERIAL_DECLARE)
    vec3 normal;  // in the effect's own space, as `view` is
    vec3 view;    // towards the eye
    float pixel;  // the width of a pixel here, in the effect's own units
};

Material plainMaterial(vec3 normal, vec3 view, float pixel) {
    Material m;
    MATERIAL_FIELDS(MATERIAL_RESET)
    m.normal = normal;
    m.view = view;
    m.pixel = pixel;
    return m;
}

Material mixMaterials(Material a, Material b, float share) {
    MATERIAL_FIELDS(MATERIAL_MIX)
    a.normal = mix(a.normal, b.normal, share);
    return a;
}

// NaN if any field is.
float sumOfMaterial(Material m) {
    vec3 sum = m.normal;
    MATERIAL_FIELDS(MATERIAL_ADD)
    return sum.x + sum.y + sum.z;
}

struct Volume {
    float density;     // extinction a unit
    vec3 color;        // the share of that which scatters
    vec3 emission;     // light given off a unit
    float anisotropy;  // from -1 to 1: the mean cosine of the angle that light turns by
};

const Volume EMPTY_VOLUME = Volume(0.0, vec3(1.0), vec3(0.0), 0.0);

// Both in one place.
Volume addVolumes(Volume a, Volume b) {
    float density = a.density + b.density, share = b.density / max(density, 1e-20);
    return Volume(density, mix(a.color, b.color, share), a.emission + b.emission,
                  mix(a.anisotropy, b.anisotropy, share));
}

// Thinned by a factor. Nothing is left negative or NaN.
Volume scaleVolume(Volume v, float factor) {
    v.density = v.density > 0.0 ? factor * v.density : 0.0;
    v.emission = mix(vec3(0.0), factor * v.emission, greaterThan(v.emission, vec3(0.0)));
    return v;
}
