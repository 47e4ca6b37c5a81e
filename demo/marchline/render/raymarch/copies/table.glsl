// Reads the table that table.py makes, and walks its tree.

const int TABLE_WIDTH = 1024;  // of the table and of the cells' buffers
const float ENDLESS = 1e9;     // the reach of a shape that has no bounds
const float HIDDEN = 1e-6;     // a copy with a smaller scale only keeps its row

uniform sampler2D copyTable;
uniform vec2 copyTableTexel;

// One layer's copies. Its rows are in the tree's order: node j of level L holds rows j * 4^L onwards.
struct Copies {
    int count, rowMask;  // the mask covers the bits of any row's number
    int rows, stride;    // the first row's texel, and the texels in each
    int nodes, depth;    // the tree's first texel, and its levels
    float reach;         // how far a copy extends from its position, over its scale
    float slope;         // the least rate at which its field grows beyond that
};

vec4 tableTexel(int index) {
    return textureLod(copyTable, (vec2(index & (TABLE_WIDTH - 1), index >> 10) + 0.5) * copyTableTexel, 0.0);
}

// The copy that layers take their values from: its first texel's index, and its position and scale.
int copyAt;
vec4 copyPlace;

vec4 copyTexel(int k) {
    return k == 0 ? copyPlace : tableTexel(copyAt + k);
}

void chooseCopy(Copies copies, int row) {
    copyAt = copies.rows + row * copies.stride;
    copyPlace = tableTexel(copyAt);
    copyPlace.w = max(copyPlace.w, HIDDEN);
}

mat3 matrixOfQuaternion(vec4 q) {
    vec3 twice = 2.0 * q.xyz, w = q.w * twice;
    return mat3(q.x * twice, q.y * twice, q.z * twice) + mat3(2.0 * q.w * q.w - 1.0)
         + mat3(0.0, w.z, -w.y, -w.z, 0.0, w.x, w.y, -w.x, 0.0);
}

int nodesIn(Copies copies, int level) {
    return ((copies.count - 1) >> (2 * level)) + 1;
}

// The least that the field of a node's copies can be at p. At level 0, it chooses that copy.
float nodeBound(Copies copies, int level, int node, vec3 p) {
    int nodes = nodesIn(copies, level);
    copyAt = level == 0 ? copies.rows + node * copies.stride : copies.nodes + nodes + node;
    copyPlace = tableTexel(copyAt);
    // A node's w has the top 12 bits of two floats: the radius round its positions, and a scale.
    int bits = int(copyPlace.w);
    vec2 size = level == 0 ? vec2(0.0, copyPlace.w) : intBitsToFloat(ivec2(bits >> 12, bits & 4095) << 19);
    float gap = distance(p, copyPlace.xyz) - size.x - size.y * copies.reach;
    return node < nodes && size.y >= HIDDEN ? min(gap, copies.slope * gap) : NO_SURFACE;
}

// A walk starts at a row, and goes on to its siblings, then to its parent's, and so on. It needs no
// stack, since its nth row is `first ^ n`.
struct Walk {
    int first, passed, level;
    float rest;  // the least bound of what it has passed over
};

Walk walkFrom(int row) {
    return Walk(row, 0, 0, NO_SURFACE);
}

// llvmpipe goes on computing for pixels that have left a loop, and can spoil what they found. So a loop
// over a walk has two exits, and sets its result at only one.
bool isOver(Copies copies, Walk walk) {
    return walk.passed >= 1 << (2 * copies.depth);
}

// Visits one node, and opens it if its field may be below `limit` at p. If it is such a copy, this
// chooses it and gives its row; otherwise -1.
int visit(Copies copies, vec3 p, float limit, inout Walk walk) {
    int node = (walk.first ^ walk.passed) >> (2 * walk.level);
    float bound = nodeBound(copies, walk.level, node, p);
    bool isNear = bound < limit, opens = isNear && walk.level > 0;
    walk.rest = isNear ? walk.rest : min(walk.rest, bound);
    walk.passed += opens ? 0 : 1 << (2 * walk.level);
    int zeros = (floatBitsToInt(float(walk.passed & -walk.passed)) >> 23) - 127;
    walk.level = opens ? walk.level - 1 : zeros >> 1;
    return isNear && !opens ? node : -1;
}

// A row that is near p, though perhaps not the nearest: a good start for a walk.
int rowNear(Copies copies, vec3 p) {
    int node = 0, level = copies.depth;
    while (level-- > 0) {
        int first = 4 * node;
        float least = NO_SURFACE;
        for (int child = first; child < first + 4; child++) {
            float away = nodeBound(copies, level, child, p) < NO_SURFACE ? distance(p, copyPlace.xyz) : NO_SURFACE;
            node = away < least || child == first ? child : node;
            least = min(least, away);
        }
    }
    return node;
}
