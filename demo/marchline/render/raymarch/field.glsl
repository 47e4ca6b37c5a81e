// The whole scene, as the passes see it. INCOMING and OUTGOING are the prefixes of top layers.

float fieldDistance(vec3 p) {
#if MORPHS
    return mix(OUTGOING_distance(p), INCOMING_distance(p), clamp(MORPH_morph(p), 0.0, 1.0));
#else
    return INCOMING_distance(p);
#endif
}

Surface fieldSurface(vec3 p, Material plain) {
    Surface surface = INCOMING_surface(p, plain);
#if MORPHS
    surface = mixSurfaces(OUTGOING_surface(p, plain), surface, clamp(MORPH_morph(p), 0.0, 1.0), 0.0);
#endif
    return surface;
}

Volume fieldVolume(vec3 p) {
#if MORPHS
    float share = clamp(MORPH_morph(p), 0.0, 1.0);
    return addVolumes(scaleVolume(OUTGOING_volume(p), 1.0 - share), scaleVolume(INCOMING_volume(p), share));
#else
    return INCOMING_volume(p);
#endif
}
