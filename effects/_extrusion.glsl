// Flat shapes made of circular arcs, and the solids that they extrude to. marchline/bake/grid.py
// and arcs.py describe the table. Define SIZE, the shape's usual height, before including this.
#include "_outside.glsl"

uniform sampler2D table;
uniform float depth = 0.2 * SIZE;   // [0, 1] From the front to the back.
uniform float bevel = 0.02 * SIZE;  // [0, 0.1] The width of the bevel on both faces.
uniform float rounding = 0.0;       // [0, 1] The bevel is flat at 0, and a quarter circle at 1.
uniform float weight = 0.0;         // [-0.05, 0.1] Moves the outline outwards.

vec2 texel = 1.0 / vec2(textureSize(table, 0));

// llvmpipe samples an unfiltered texture twice as fast as it fetches a texel.
vec4 row(int index) {
    return textureLod(table, (vec2(index & 2047, index >> 11) + 0.5) * texel, 0.0);
}

// The row of the cell nearest to p, in the shape whose rows begin at `shape`.
vec4 cellAt(int shape, vec2 p) {
    vec4 box = row(shape), grid = row(shape + 1);
    vec2 cell = clamp(floor((p - box.xy) * grid.x), vec2(0.0), grid.yz - 1.0);
    return row(shape + 2 + int(cell.y * grid.y + cell.x));
}

// The distance to an arc, negative on its left.
float arcDistance(vec2 p, vec4 frame, vec4 ends) {
    vec2 offset = p - frame.xy, end = ends.xy;
    float along = dot(offset, frame.zw);
    vec2 q = vec2(abs(along), offset.y * frame.z - offset.x * frame.w);
    float curvature = 2.0 * end.y / dot(end, end);
    vec2 tangent = vec2(1.0 - curvature * end.y, curvature * end.x), past = q - end;
    vec2 beyond = vec2(dot(past, tangent), past.y * tangent.x - past.x * tangent.y);
    if (beyond.x > 0.0) {
        // The nearest point is a corner, whose bisector tells the inside from the outside.
        float turn = along < 0.0 ? ends.z : ends.w;
        return turn * beyond.x > beyond.y ? length(past) : -length(past);
    }
    // The distance to a circle, in a form that holds as its radius grows without limit.
    return (curvature * dot(q, q) - 2.0 * q.y) / (1.0 + length(vec2(0.0, 1.0) - curvature * q));
}

float flatDistance(int shape, vec2 p) {
    vec4 box = row(shape), cell = cellAt(shape, p);
    vec2 q = clamp(p, box.xy, box.zw);
    float nearest = 1e9;
    for (int arc = shape + int(cell.x); arc < shape + int(cell.y); arc += 2) {
        float d = arcDistance(q, row(arc), row(arc + 1));
        if (abs(d) < abs(nearest)) nearest = d;
    }
    if (cell.z != 0.0) nearest = cell.z * abs(nearest);
    return fromOutside(vec3(p - q, 0.0), nearest, row(shape + 1).w);
}

float extrusion(int shape, vec3 p) {
    float thickness = 0.5 * max(depth, 0.0), width = clamp(bevel, 0.0, thickness);
    // From the inner corner of the bevel: outwards, and forwards.
    vec2 q = vec2(flatDistance(shape, p.xy) - weight, abs(p.z) - thickness) + width;
    float rounded = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - width;

    // A flat bevel runs from (width, 0) to (0, width).
    if (q.y > q.x) q = q.yx;
    float toSide = q.x - width, toBevel = sqrt(0.5) * (q.x + q.y - width);
    bool facesEdge = q.y > 0.0 && q.y < toSide;
    float chamfered = facesEdge ? length(vec2(toSide, q.y)) : max(toSide, toBevel);
    return mix(chamfered, rounded, clamp(rounding, 0.0, 1.0));
}
