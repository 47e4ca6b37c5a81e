// Repeatable randomness. Hashes work on whole numbers, so every driver gives the same values.

// Three values from 0 to 1 for the unit cell that holds p, such as a repetition's `cell`.
vec3 hash3(vec3 p) {
    uvec3 cell = uvec3(ivec3(floor(p)));
    uint bits = 0x9E3779B9u + cell.x * 0x8F1BBCDDu + cell.y * 0x5A827999u + cell.z * 0x6ED9EBA1u;
    // Products carry low bits up and shifts carry high bits down, until each affects all.
    bits = (bits ^ (bits >> 16)) * 0xB504F335u;
    bits = (bits ^ (bits >> 15)) * 0xDDB3D743u;
    bits ^= bits >> 16;
    return vec3(ivec3((bits * uvec3(1u, 0x9E3779B9u, 0xCA62C1D7u)) >> 8)) / 16777216.0;
}

// One value from 0 to 1 for the unit cell that holds p.
float hash(vec3 p) {
    return hash3(p).x;
}

// Smooth noise from 0 to 1, with features one unit wide. Its slope is at most 1.5 on each axis.
float valueNoise(vec3 p) {
    vec3 cell = floor(p), blend = smoothstep(0.0, 1.0, p - cell);
    const vec2 o = vec2(0.0, 1.0);
    vec4 low = vec4(hash(cell), hash(cell + o.yxx), hash(cell + o.xyx), hash(cell + o.yyx));
    cell.z += 1.0;
    vec4 high = vec4(hash(cell), hash(cell + o.yxx), hash(cell + o.xyx), hash(cell + o.yyx));
    vec4 square = mix(low, high, blend.z);
    vec2 edge = mix(square.xy, square.zw, blend.y);
    return mix(edge.x, edge.y, blend.x);
}

// Layers of valueNoise, each twice as fine and half as strong as the last. From 0 to 1.
float fractalNoise(vec3 p, int octaves) {
    float sum = 0.0, total = 0.0, weight = 1.0;
    for (int i = 0; i < octaves; i++) {
        sum += weight * valueNoise(p);
        total += weight;
        weight *= 0.5;
        p = 2.0 * p.yzx + 0.37;  // shifted, so that the layers' grids do not line up
    }
    return sum / max(total, 1.0);
}
