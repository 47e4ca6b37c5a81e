// Keeps the twelve least of some entries, to fill a cell.

const float TOLERANCE = 0.1;  // the share of a cell's distance by which its list may miss the nearest

// Turns a float's bits into an integer that sorts as it does, and back. llvmpipe sorts those faster.
ivec4 ordered(ivec4 bits) {
    return bits ^ (bits >> 31 & 0x7FFFFFFF);
}

struct Ranking {
    ivec4 near, farther, farthest;
};

const ivec4 UNRANKED = ivec4(0x4E000000);  // row 0, with a field that is out of reach

void rank(inout Ranking r, float entry) {
    int key = ordered(ivec4(floatBitsToInt(entry))).x;
    r.farthest = min(r.farthest, max(ivec4(r.farther.w, r.farthest.xyz), key));
    r.farther = min(r.farther, max(ivec4(r.near.w, r.farther.xyz), key));
    r.near = min(r.near, max(ivec4(key, r.near.xyz), key));
}

vec4 entriesOf(ivec4 keys) {
    return intBitsToFloat(ordered(keys));
}

// No entry may claim more than is known of the copies that were passed over.
vec4 entriesOf(Copies copies, ivec4 keys, float rest) {
    vec4 entries = entriesOf(keys);
    ivec4 rows = floatBitsToInt(entries) & copies.rowMask;
    return min(entries, intBitsToFloat(floatBitsToInt(entryOf(copies, rest, 0)) | rows));
}

vec3 cellOf(float index, vec3 counts) {
    vec2 above = floor((index + 0.5) / vec2(counts.x, counts.x * counts.y));
    return vec3(index - above.x * counts.x, above.x - above.y * counts.y, above.y);
}
