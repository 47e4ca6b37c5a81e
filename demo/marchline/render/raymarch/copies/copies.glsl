// All the copies of a layer or a group, joined. It follows index.glsl, and has the same prefixes.

bool OWN_isHidden() {
    return HAS_SDF == 0 || OWN_rows.x == 0 || (MAY_BE_GLASS == 1 && hidesGlass);
}

Nearest OWN_nearest(vec3 p) {
    Copies copies = OWN_copies;
    Cell cell = cellAt(OWN_grid, p);
    float blend = SMOOTH == 1 ? OWN_blend : 0.0;
    Nearest nearest = Nearest(vec4(NO_SURFACE), ivec4(-1), NO_SURFACE), found = nearest;
    Walk walk;
    float enough = NO_SURFACE;  // what a bound must reach to stand in for the copies behind it
    int listed = 0;
    do {
        bool isListed = listed++ < 8;
        if (isListed) walk = walkFrom(copies, rowOf(copies, cell.near.x));
        int row = visit(copies, p, isListed ? NO_SURFACE : enough, walk);
        float field = row < 0 ? NO_SURFACE : COPY_distance(p);
#if SMOOTH
        include(nearest, field, row);
#else
        if (row >= 0 && !(field >= nearest.fields.x)) nearest = Nearest(vec4(field), ivec4(row), 0.0);
#endif
        float least = nearest.fields.x;
        enough = min(least + blend, max(exactWithin + 1.5 * blend, 0.3 * least));

        dropFirst(cell);
        float bound = firstBound(copies, cell);
        nearest.rest = isListed ? bound : walk.rest;
        if (OWN_isHidden()) break;
        bool isTrusted = exactWithin < NO_SURFACE && bound > trustedShare(listed) * abs(least) + blend;
        if (isListed ? !(bound < enough) || isTrusted : isOver(copies, walk)) {
            found = nearest;
            found.rest = max(nearest.rest, exactWithin + 0.5 * blend);
            break;
        }
    } while (true);
    return found;
}

float OWN_joined(Nearest nearest) {
#if SMOOTH
    return min(seamField(nearest, OWN_blend), nearest.rest - 0.5 * OWN_blend);
#else
    return nearest.rest < nearest.fields.x ? nearest.rest : nearest.fields.x;  // keeps a NaN
#endif
}

float OWN_distance(vec3 p) {
    float ahead = SKIPS == 1 && heading.w > 0.0 ? clearAhead(OWN_copies, OWN_grid, p) : 0.0;
    if (ahead < exactWithin) ahead = 0.0;
    float field = OWN_joined(OWN_nearest(p + min(ahead, 1e6) * heading.xyz));
    // A ray stops a little short, since its last step tells it the slope of the surface.
    return ahead > 0.0 ? ahead + field - 0.5 * exactWithin : field;
}

Surface OWN_surface(vec3 p, Material plain) {
    Nearest nearest = OWN_nearest(p);
    vec4 shares = SMOOTH == 1 ? seamShares(nearest.fields, OWN_blend) : vec4(1.0, 0.0, 0.0, 0.0);
    Surface surface = Surface(0.0, plain, 0.0);
    float sum = 0.0;
    ivec4 rows = nearest.rows;
    do {
        chooseCopy(OWN_copies, max(rows.x, 0));
        Surface own = COPY_surface(p, plain);
        surface = sum == 0.0 ? own : mixSurfaces(surface, own, shares.x / (sum + shares.x), 0.0);
        sum += shares.x;
        shares = vec4(shares.yzw, 0.0);
        rows = rows.yzww;
    } while (SMOOTH == 1 && shares.x > 0.0);
    surface.distance = OWN_joined(nearest);
    return surface;
}

Volume OWN_volume(vec3 p) {
    Volume v = EMPTY_VOLUME;
#if HAS_VOLUME
    for (int row = 0; row < OWN_rows.x; row++) {
        chooseCopy(OWN_copies, row);
        v = addVolumes(v, COPY_volume(p));
    }
#endif
    return v;
}
