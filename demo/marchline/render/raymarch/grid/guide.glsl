// A guide says which surface a cell of the light grid belongs to, in one texel: its position, and
// the bits of a float that hold the rest. A cell with no surface has 0 for that.

// The lobes that a cell's light is for.
const int DIFFUSE = 1, SPECULAR = 2;

struct Guide {
    vec3 position, normal;
    float roughness;
    float shade;  // the contactVisibility() that its light is divided by
    bool isValid;
};

vec4 packGuide(vec3 position, vec3 normal, float roughness, float shade) {
    // The octahedral map (Cigolle et al., A Survey of Efficient Representations for Independent Unit Vectors).
    normal /= abs(normal.x) + abs(normal.y) + abs(normal.z);
    vec2 folded = normal.z >= 0.0 ? normal.xy : (1.0 - abs(normal.yx)) * (2.0 * step(0.0, normal.xy) - 1.0);
    // The last keeps the float's exponent clear of 0 and of infinity.
    ivec4 codes = ivec4(round(vec4(255.0 * folded + 255.0, 63.0 * roughness, clamp(126.0 * shade, 1.0, 126.0))));
    return vec4(position, intBitsToFloat(codes.x | codes.y << 9 | codes.z << 18 | codes.w << 24));
}

Guide unpackGuide(vec4 texel) {
    int code = floatBitsToInt(texel.w);
    vec2 folded = vec2(code & 511, code >> 9 & 511) / 255.0 - 1.0;
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    vec3 normal = vec3(folded + min(z, 0.0) * (2.0 * step(0.0, folded) - 1.0), z);
    return Guide(texel.xyz, normalize(normal), float(code >> 18 & 63) / 63.0, float(code >> 24) / 126.0, code > 0);
}

// From 1 for a cell in the same plane as a point, towards 0 for one whose light says nothing of its
// own. `size` is half a pixel at the point.
float similarity(Guide cell, vec3 position, vec3 normal, float size) {
    vec3 apart = cell.position - position;
    vec2 heights = vec2(dot(apart, normal), dot(apart, cell.normal));
    float offPlane = dot(heights, heights) / (8.0 * size * size + 0.02 * dot(apart, apart));
    float turned = 12.0 * (1.0 - dot(cell.normal, normal));
    float unlike = (1.0 + offPlane) * (1.0 + turned);
    return cell.isValid ? 1.0 / (unlike * unlike) : 0.0;
}

// Media have no surface to compare. What counts is how long the ray is, as a share of the other's.
float depthSimilarity(float t, float other) {
    float gap = 20.0 * (t - other) / (t + other);
    return 1.0 / (1.0 + gap * gap * gap * gap);
}
