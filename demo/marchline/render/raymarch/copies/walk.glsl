// Walks the tree over a layer's copies, which trees.glsl makes.
#include "table.glsl"

uniform sampler2D copyTrees;
uniform vec2 copyTreesTexel;

// One layer's copies. Its rows are in the order of the tree's leaves.
struct Copies {
    int count, rowMask;  // the mask covers the bits of any row's number
    int rows, stride;    // the first row's texel, and the texels in each
    int tree, leaves;    // the tree's first texel, and the number of its first leaf: a power of 4
    float reach;         // how far a copy extends from its position, over its scale
    float slope;         // the least rate at which its field grows beyond that
};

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

vec4 treeNode(Copies copies, int node) {
    return texelAt(copyTrees, copyTreesTexel, copies.tree + node);
}

vec4 gridTexel(int table, int which) {
    return texelAt(copyTrees, copyTreesTexel, 3 * table + which);
}

// A walk starts at a leaf, and goes on to its siblings, then to its parent's, and so on. It needs no
// stack, since its nth leaf is `first ^ n`.
struct Walk {
    int first, passed;
    int shift;   // twice the level of the next node
    float rest;  // the least bound of what it has passed over
};

Walk walkFrom(Copies copies, int row) {
    return Walk(copies.leaves + row, 0, 0, NO_SURFACE);
}

// llvmpipe goes on computing for pixels that have left a loop, and can spoil what they found. So a loop
// over a walk has two exits, and sets its result at only one.
bool isOver(Copies copies, Walk walk) {
    return walk.passed >= copies.leaves;
}

// The least that the field of a node's copies can be at p.
float nodeBound(Copies copies, vec4 node, bool isLeaf, vec3 p) {
    vec4 size = isLeaf ? vec4(vec3(0.0), node.w * copies.reach) : unpackedSize(node.w);
    float gap = length(max(abs(p - node.xyz) - size.xyz, 0.0)) - size.w;
    return gap * (gap > 0.0 ? copies.slope : 1.0);
}

// Visits one node, and opens it if its field may be below `limit` at p. If it is such a copy, this
// chooses it and gives its row; otherwise -1.
int visit(Copies copies, vec3 p, float limit, inout Walk walk) {
    int node = (walk.first ^ walk.passed) >> walk.shift, row = node - copies.leaves;
    copyAt = copies.rows + row * copies.stride;
    copyPlace = treeNode(copies, node);
    float bound = nodeBound(copies, copyPlace, walk.shift == 0, p);
    bool isNear = bound < limit, opens = isNear && walk.shift > 0;
    walk.rest = isNear ? walk.rest : min(walk.rest, bound);
    int passed = walk.passed + (1 << walk.shift), zeros = (floatBitsToInt(float(passed & -passed)) >> 23) - 127;
    walk.passed = opens ? walk.passed : passed;
    walk.shift = opens ? walk.shift - 2 : zeros & ~1;
    return isNear && !opens ? row : -1;
}

// A row that is near p, though perhaps not the nearest: a good start for a walk.
int rowNear(Copies copies, vec3 p) {
    int node = 1;
    do {
        int first = 4 * node;
        float least = 1e30;
        for (int k = 0; k < 4; k++) {
            vec3 away = p - treeNode(copies, first + k).xyz;
            node = dot(away, away) < least || k == 0 ? first + k : node;
            least = min(least, dot(away, away));
        }
    } while (node < copies.leaves);
    return node - copies.leaves;
}
