// The whole scene, as the passes see it. INCOMING and OUTGOING are the prefixes of top layers.

#if MORPHS
// The field of a morph. Where one side is only volumes, the other's surface recedes without end.
float morphed(float outgoing, float incoming, float share) {
    if (FROM_SURFACE == TO_SURFACE) return mix(outgoing, incoming, share);
    float gone = FROM_SURFACE == 1 ? share : 1.0 - share;
    return min(outgoing, incoming) + 0.2 * gone / max(1.0 - gone, 1e-6);
}
#endif

// The field, where it is within some distance of zero. Elsewhere a bound may stand in for it.
float fieldBound(vec3 p, float within) {
#if MORPHS
    // One side is exact, and says how far off the other still matters. That is the one with copies.
    float share = clamp(MORPH_morph(p), 0.0, 1.0), outgoing, incoming;
    exactWithin = NO_SURFACE;
#if FROM_SURFACE != TO_SURFACE
    exactWithin = within;
    outgoing = OUTGOING_distance(p);
    incoming = INCOMING_distance(p);
#elif OUTGOING_HAS_COPIES
    incoming = INCOMING_distance(p);
    exactWithin = max(within - share * incoming, 0.0) / max(1.0 - share, 1e-6);
    outgoing = OUTGOING_distance(p);
#else
    outgoing = OUTGOING_distance(p);
    exactWithin = max(within - (1.0 - share) * outgoing, 0.0) / max(share, 1e-6);
    incoming = INCOMING_distance(p);
#endif
    return morphed(outgoing, incoming, share);
#else
    exactWithin = within;
    return INCOMING_distance(p);
#endif
}

// The same for a ray, or else how far it can go while the field stays above a margin that starts at
// `within` and grows by `growth` on the way.
float fieldAlong(vec3 p, vec3 ray, float within, float growth) {
    heading = MORPHS == 1 ? vec4(0.0) : vec4(ray, growth);
    float d = fieldBound(p, within);
    heading = vec4(0.0);
    return d;
}

float fieldDistance(vec3 p) {
    return fieldBound(p, NO_SURFACE);
}

Surface fieldSurface(vec3 p, Material plain, float within) {
    exactWithin = MORPHS == 1 ? NO_SURFACE : max(within, 2.0 * plain.pixel);
    Surface surface = INCOMING_surface(p, plain);
#if MORPHS
    Surface outgoing = OUTGOING_surface(p, plain);
    float share = clamp(MORPH_morph(p), 0.0, 1.0);
    surface = mixSurfaces(outgoing, surface, share, morphed(outgoing.distance, surface.distance, share));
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
