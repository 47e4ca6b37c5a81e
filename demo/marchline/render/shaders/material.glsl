// What an effect's surface() receives, already filled with defaults.
struct Material {
    vec3 color;       // linear
    float roughness;  // from a mirror at 0 to matte at 1
    float metallic;   // from paint at 0 to metal at 1
    vec3 emission;    // light given off
    vec3 normal;      // to read: in the effect's own space
    float pixel;      // to read: the width of a pixel here, in the effect's own units
};
