// Layers of one effect that have seams, in place of a layer.glsl for each. The order of seams matters,
// so the table has them in order. It follows index.glsl; WHOLE and BELOW are prefixes too.

// The rows that can shape the field at p. Where a bound will do, there are none, and `bound` is set.
uvec2 OWN_rowsAt(vec3 p, out float bound) {
    Cell cell = cellAt(OWN_grid, p);
    bound = firstBound(OWN_copies, cell) - OWN_blend;
    if (bound > max(exactWithin + 1.25 * OWN_blend, 2.0 * cell.slack)) return uvec2(0u);
    bound = NO_SURFACE;
    return rowsWithin(OWN_copies, cell, 2.0 * OWN_blend);
}

float WHOLE_distance(vec3 p) {
    float d = NO_SURFACE, within = exactWithin, bound;
#if COMBINE
    exactWithin += 2.0 * OWN_blend;
    d = BELOW_distance(p);
    exactWithin = within;
#endif
    uvec2 rows = OWN_rowsAt(p, bound);
    d = combined(max(COMBINE, 1), d, bound, 0.0).x;
    do {
        bool isLeft = rows != uvec2(0u);
        chooseCopy(OWN_copies, takeFirst(rows));
        float own = isLeft ? COPY_distance(p) : NO_SURFACE;
        d = combined(max(COMBINE, 1), d, own, COPY_blend).x;
    } while (rows != uvec2(0u));
    return d;
}

Surface WHOLE_surface(vec3 p, Material plain) {
    Surface surface = Surface(NO_SURFACE, plain, 0.0);
    float within = exactWithin, bound;
#if COMBINE
    exactWithin += 2.0 * OWN_blend;
    surface = BELOW_surface(p, plain);
    exactWithin = within;
#endif
    uvec2 rows = OWN_rowsAt(p, bound);
    surface.distance = combined(max(COMBINE, 1), surface.distance, bound, 0.0).x;
    while (rows != uvec2(0u)) {
        chooseCopy(OWN_copies, takeFirst(rows));
        Surface own = COPY_surface(p, plain);
        vec2 seam = combined(max(COMBINE, 1), surface.distance, own.distance, COPY_blend);
        surface = mixSurfaces(surface, own, seam.y, seam.x);
    }
    return surface;
}

Volume WHOLE_volume(vec3 p) {
#if COMBINE
    return BELOW_volume(p);
#else
    return EMPTY_VOLUME;
#endif
}
