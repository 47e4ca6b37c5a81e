// What an effect's surface() receives. MATERIAL_FIELDS lists glsl/settings/material.glsl.
#define MATERIAL_DECLARE(type, name, index, initial) type name;
#define MATERIAL_RESET(type, name, index, initial) m.name = initial;
#define MATERIAL_MIX(type, name, index, initial) a.name = mix(a.name, b.name, share);

struct Material {
    MATERIAL_FIELDS(MATERIAL_DECLARE)
    vec3 normal;  // in the effect's own space
    float pixel;  // the width of a pixel here, in the effect's own units
};

Material plainMaterial(vec3 normal, float pixel) {
    Material m;
    MATERIAL_FIELDS(MATERIAL_RESET)
    m.normal = normal;
    m.pixel = pixel;
    return m;
}

Material mixMaterials(Material a, Material b, float share) {
    MATERIAL_FIELDS(MATERIAL_MIX)
    return a;
}
