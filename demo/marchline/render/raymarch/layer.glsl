// One layer: an effect, placed, and combined with the layers below. Each layer has its own copy of
// this file, in which OWN, BELOW and EFFECT are the prefixes of their names.
uniform vec3 OWN_position;
uniform mat3 OWN_inverseRotation;
uniform float OWN_scale, OWN_blend;
uniform vec4 OWN_overrides[MATERIAL_FIELD_COUNT];  // xyz: the timeline's value; w: 1 if it gives one

#undef OVERRIDE
#define OVERRIDE(type, name, index, initial) m.name = mix(m.name, type(OWN_overrides[index]), OWN_overrides[index].w);

float OWN_size() {
    return PLACED == 1 ? max(OWN_scale, 1e-12) : 1.0;
}

vec3 OWN_local(vec3 p) {
    return PLACED == 1 ? OWN_inverseRotation * (p - OWN_position) / OWN_size() : p;
}

float OWN_sdf(vec3 p) {
#if HAS_SDF
    return MAY_BE_GLASS == 1 && hidesGlass ? NO_SURFACE : EFFECT_sdf(OWN_local(p)) * OWN_size();
#else
    return NO_SURFACE;
#endif
}

// Of this layer and those below it.
float OWN_distance(vec3 p) {
#if COMBINE
    return combined(COMBINE, BELOW_distance(p), OWN_sdf(p), SMOOTH == 1 ? OWN_blend : 0.0).x;
#else
    return OWN_sdf(p);
#endif
}

Surface OWN_surface(vec3 p, Material plain) {
    Material m = plain;
#if HAS_SURFACE
    mat3 turn = PLACED == 1 ? OWN_inverseRotation : mat3(1.0);
    m.normal = turn * m.normal;
    m.view = turn * m.view;
    m.pixel /= OWN_size();
    EFFECT_surface(OWN_local(p), m);
    m.normal *= turn;
#endif
#if OVERRIDES
    MATERIAL_FIELDS(OVERRIDE)
#endif
    Surface own = Surface(OWN_sdf(p), m, float(LAYER));
#if COMBINE
    Surface below = BELOW_surface(p, plain);
    vec2 seam = combined(COMBINE, below.distance, own.distance, SMOOTH == 1 ? OWN_blend : 0.0);
    own = mixSurfaces(below, own, seam.y, seam.x);
#endif
    return own;
}

// Volumes always add up.
Volume OWN_volume(vec3 p) {
    Volume v = EMPTY_VOLUME;
#if HAS_VOLUME
    EFFECT_volume(OWN_local(p), v);
    v = scaleVolume(v, 1.0 / OWN_size());
#endif
#if COMBINE && HAS_VOLUME
    v = addVolumes(BELOW_volume(p), v);
#elif COMBINE
    v = BELOW_volume(p);
#endif
    return v;
}
