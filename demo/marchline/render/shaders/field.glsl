// The whole scene, as the passes see it.

float fieldDistance(vec3 p) {
#if MORPHS
    return mix(OUTGOING(Distance)(p), INCOMING(Distance)(p), clamp(MORPH(p), 0.0, 1.0));
#else
    return INCOMING(Distance)(p);
#endif
}

Matter fieldMatter(vec3 p, vec3 normal, float pixel) {
    Material plain = Material(vec3(0.56, 0.46, 0.36), 0.42, 0.0, vec3(0.0), normal, pixel);
    Matter matter = INCOMING(Matter)(p, plain);
#if MORPHS
    matter = mixMatter(OUTGOING(Matter)(p, plain), matter, clamp(MORPH(p), 0.0, 1.0), 0.0);
#endif
    return matter;
}
