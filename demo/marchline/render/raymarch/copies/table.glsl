// Reads the table that table.py makes.

const int TABLE_WIDTH = 1024;  // of the table, the trees and the cells' buffers
const float ENDLESS = 1e9;     // the reach of a shape that has no bounds
const float HIDDEN = 1e-6;     // a copy with a smaller scale only keeps its row

uniform sampler2D copyTable;
uniform vec2 copyTableTexel;

vec4 texelAt(sampler2D table, vec2 texel, int index) {
    return textureLod(table, (vec2(index & (TABLE_WIDTH - 1), index >> 10) + 0.5) * texel, 0.0);
}

vec4 tableTexel(int index) {
    return texelAt(copyTable, copyTableTexel, index);
}

// The texels that describe each table.
const int LOW = 0;     // a corner of the box round its positions; the greatest scale
const int HIGH = 1;    // the other corner; the most cells
const int ROWS = 2;    // their count, first texel and stride; the first texel of the clumps' corners
const int TREE = 3;    // its first texel and its depth; the first row of `reaches`, and the end
const int CHECKS = 4;  // the same for the second run of reaches.glsl; the number of rows to check
const int HEAD_SIZE = 5;

vec4 headTexel(int table, int which) {
    return tableTexel(HEAD_SIZE * table + which);
}

// The table whose part of a buffer holds an index. `which` has where each one's part starts.
int tableWith(int which, int index, int tables) {
    int table = 0;
    while (table + 1 < tables && index >= int(headTexel(table + 1, which).x)) table++;
    return table;
}

// A node of the tree is a rounded box: its middle, and in one float its half sides and their radius.
// That float's exponent is their unit, and its other bits count units.
float packedSize(vec4 size) {
    vec4 units = size / vec4(63.0, 63.0, 63.0, 31.0);
    float least = max(max(max(units.x, units.y), max(units.z, units.w)), 1e-20);
    int unit = (floatBitsToInt(least) + 0x7FFFFF) & 0x7F800000;
    ivec4 counts = min(ivec4(ceil(size / intBitsToFloat(unit))), ivec4(63, 63, 63, 31));
    return intBitsToFloat(unit | counts.x << 17 | counts.y << 11 | counts.z << 5 | counts.w);
}

vec4 unpackedSize(float size) {
    int bits = floatBitsToInt(size);
    ivec4 counts = ivec4(bits >> 17, bits >> 11, bits >> 5, bits) & ivec4(63, 63, 63, 31);
    return vec4(counts) * intBitsToFloat(bits & 0x7F800000);
}
