// A box fold that leaves y alone, and so makes terraces and sheets.

uniform vec2 size = vec2(1.0);  // [0.5, 1.5] Half the widths along x and z.

void formula(inout Orbit o) {
    o.z.xz = 2.0 * clamp(o.z.xz, -abs(size), abs(size)) - o.z.xz;
}
