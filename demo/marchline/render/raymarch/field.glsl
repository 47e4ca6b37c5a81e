// The whole scene, as the passes see it. INCOMING and OUTGOING are the prefixes of top layers.

// The field, where it is within some distance of zero. Elsewhere a bound may stand in for it.
float fieldBound(vec3 p, float within) {
#if MORPHS
    // One side is exact, and says how far off the other still matters. That is the one with copies.
    float share = clamp(MORPH_morph(p), 0.0, 1.0), outgoing, incoming;
    exactWithin = NO_SURFACE;
#if OUTGOING_HAS_COPIES
    incoming = INCOMING_distance(p);
    exactWithin = max(within - share * incoming, 0.0) / max(1.0 - share, 1e-6);
    outgoing = OUTGOING_distance(p);
#else
    outgoing = OUTGOING_distance(p);
    exactWithin = max(within - (1.0 - share) * outgoing, 0.0) / max(share, 1e-6);
    incoming = INCOMING_distance(p);
#endif
    return mix(outgoing, incoming, share);
#else
    exactWithin = within;
    return INCOMING_distance(p);
#endif
}

float fieldDistance(vec3 p) {
    return fieldBound(p, NO_SURFACE);
}

Surface fieldSurface(vec3 p, Material plain, float within) {
    exactWithin = MORPHS == 1 ? NO_SURFACE : max(within, 2.0 * plain.pixel);
    Surface surface = INCOMING_surface(p, plain);
#if MORPHS
    surface = mixSurfaces(OUTGOING_surface(p, plain), surface, clamp(MORPH_morph(p), 0.0, 1.0), 0.0);
#endif
    return surface;
}

Surface fieldSurface(vec3 p, Material plain) {
    return fieldSurface(p, plain, 0.0);
}

Volume fieldVolume(vec3 p) {
#if MORPHS
    float share = clamp(MORPH_morph(p), 0.0, 1.0);
    return addVolumes(scaleVolume(OUTGOING_volume(p), 1.0 - share), scaleVolume(INCOMING_volume(p), share));
#else
    return INCOMING_volume(p);
#endif
}
