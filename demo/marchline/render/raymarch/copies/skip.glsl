// Carries a ray past the copies that it will miss, with no call of their fields. Each cell has spheres
// round its three nearest copies, and the radius of a ball about its middle that no other reaches into.
uniform sampler2D cellSpheres;

// A sphere is four small whole numbers in one float. They count in this unit, as do the next two.
float sphereUnit(Grid grid) {
    return length(grid.cell) / 80.0;
}

const float LARGEST_BALL = 160.0, SHORTEST_SKIP = 8.0;

vec4 packedSpheres(Copies copies, Grid grid, vec3 middle, vec4 entries) {
    vec3 spheres;
    float unit = sphereUnit(grid), ball = fieldOf(copies, entries.w);
    for (int k = 0; k < 3; k++) {
        vec4 place = treeNode(copies, copies.leaves + rowOf(copies, entries[k]));
        vec3 offset = (place.xyz - middle) / unit + 128.0, rounded = clamp(floor(offset + 0.5), 0.0, 255.0);
        float radius = ceil(place.w * copies.reach / unit + distance(offset, rounded));
        ivec4 bits = radius < 64.0 ? ivec4(rounded, radius) : ivec4(0);
        spheres[k] = intBitsToFloat(1 << 30 | bits.w << 24 | bits.z << 16 | bits.y << 8 | bits.x);
        ball = radius < 64.0 ? ball : min(ball, fieldOf(copies, entries[k]));  // too large to list
    }
    return vec4(spheres, min(ball / (steepness * unit), LARGEST_BALL));
}

// How far the ray can go from p before any copy's field falls to its margin.
float clearAhead(Copies copies, Grid grid, vec3 p) {
    float unit = sphereUnit(grid), margin = exactWithin / (copies.slope * unit), growth = heading.w / copies.slope;
    vec3 ray = heading.xyz, side = grid.cell / unit, from = (p - grid.low) / grid.cell, pace = ray / side;
    // Where it leaves the grid for good, margin and all.
    vec3 walls = (0.5 * grid.counts - sign(ray) * (from - 0.5 * grid.counts)) * side + margin;
    vec3 exits = mix(vec3(NO_SURFACE), walls / (abs(ray) - growth), greaterThan(abs(ray), vec3(growth)));
    float end = copies.reach < ENDLESS ? min(exits.x, min(exits.y, exits.z)) : NO_SURFACE;

    float t = 0.0, step = 0.0, lead = 0.0;
    bool goesOn;
    do {
        t += step;
        vec3 place = from + t * pace, cell = cellNear(grid, place + lead * pace), q = (place - cell - 0.5) * side;
        vec4 spheres = textureLod(cellSpheres, cellPlace(grid, cell), 0.0);
        float wide = margin + growth * (t + 2.0 * LARGEST_BALL), ball = spheres.w - wide;
        float along = dot(q, ray), room = ball * abs(ball) - dot(q, q);
        float free = step = room > 0.0 ? sqrt(room + along * along) - along : 0.0;
        for (int k = 0; k < 3; k++) {
            int bits = floatBitsToInt(spheres[k]);
            vec3 to = vec3(ivec3(bits, bits >> 8, bits >> 16) & 255) - (q + 128.0);
            float radius = float(bits >> 24 & 63) + wide, ahead = dot(to, ray);
            bool meets = dot(to, to) - (ahead > 0.0 ? ahead * ahead : 0.0) < radius * radius;
            step = meets && ahead - radius < step ? ahead - radius : step;
        }
        // A ball that lies ahead carries it further, if it still reaches back. If not, it tries again.
        goesOn = room > 0.0 ? step == free && step > SHORTEST_SKIP : lead > 0.0;
        lead = room > 0.0 ? 0.5 * ball : 0.0;
        step = max(step, 0.0);
    } while (goesOn && t + step < end);
    t += step;
    return t < end ? t * unit : NO_SURFACE;
}
