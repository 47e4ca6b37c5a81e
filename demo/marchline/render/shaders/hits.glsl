// What a ray found, and how that fits in a texel.
const float MISS = 1e30;
const vec4 NO_HIT = vec4(MISS, 0.0, 0.0, 0.0);

struct Hit {
    float t;       // distance along the ray, or MISS
    vec3 normal;
    float effort;  // the steps that plain sphere tracing takes to get here, as a smooth number
    float glow;    // from 0 to 1
};

// Swaps the lower half of an octahedron with the corners of the square that it lies in.
vec2 unfold(vec2 v) {
    return (1.0 - abs(v.yx)) * vec2(v.x < 0.0 ? -1.0 : 1.0, v.y < 0.0 ? -1.0 : 1.0);
}

vec4 packHit(Hit hit) {
    vec3 n = hit.normal / (abs(hit.normal.x) + abs(hit.normal.y) + abs(hit.normal.z));
    float trail = floor(min(hit.effort, 255.0) * 16.0) + 0.999 * hit.glow;
    return vec4(hit.t, n.z < 0.0 ? unfold(n.xy) : n.xy, trail);
}

Hit unpackHit(vec4 texel) {
    float z = 1.0 - abs(texel.y) - abs(texel.z);
    vec3 normal = normalize(vec3(z < 0.0 ? unfold(texel.yz) : texel.yz, z));
    return Hit(texel.x, normal, floor(texel.w) / 16.0, fract(texel.w));
}
