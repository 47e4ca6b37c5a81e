// One layer: an effect or a group, placed, and combined with the layers below. Each layer has its own
// copy of this file, in which OWN, BELOW and INNER (the effect, or the group's last layer) are the
// prefixes of their names. Uniforms that differ by copy are made variables, which LOAD_COPY sets.
uniform vec3 OWN_position;
uniform mat3 OWN_inverseRotation;
uniform float OWN_scale, OWN_blend;
uniform vec4 OWN_overrides[MATERIAL_FIELD_COUNT];  // xyz: the timeline's value; w: 1 if it gives one

vec4 OWN_material[MATERIAL_FIELD_COUNT] = OWN_overrides;
float OWN_layer = float(LAYER), OWN_isShown = 1.0;

#undef OVERRIDE
#define OVERRIDE(type, name, index, initial) m.name = mix(m.name, type(OWN_material[index]), OWN_material[index].w);

float OWN_size() {
    return PLACED == 1 ? max(OWN_scale, 1e-12) : 1.0;
}

vec3 OWN_local(vec3 p) {
    return PLACED == 1 ? OWN_inverseRotation * (p - OWN_position) / OWN_size() : p;
}

float OWN_seam() {
    return COMBINE > 0 && SMOOTH == 1 ? OWN_blend : 0.0;
}

float OWN_sdf(vec3 p) {
#if IS_GROUP
    exactWithin /= OWN_size();
    vec4 outer = heading;
    if (PLACED == 1 && heading.w > 0.0) heading.xyz = OWN_inverseRotation * heading.xyz;
    float d = INNER_distance(OWN_local(p)) * OWN_size();
    heading = outer;
    return d;
#elif HAS_SDF
    bool isHidden = OWN_isShown == 0.0 || (MAY_BE_GLASS == 1 && hidesGlass);
    return isHidden ? NO_SURFACE : INNER_sdf(OWN_local(p)) * OWN_size();
#else
    return NO_SURFACE;
#endif
}

// Of this layer and those below it.
float OWN_distance(vec3 p) {
    LOAD_COPY
    float within = exactWithin;
    exactWithin += 1.25 * OWN_seam();  // both sides of a seam shape it from that far away
#if COMBINE
    float below = BELOW_distance(p), d = combined(COMBINE, below, OWN_sdf(p), OWN_seam()).x;
#else
    float d = OWN_sdf(p);
#endif
    exactWithin = within;
    return d;
}

Surface OWN_surface(vec3 p, Material plain) {
    LOAD_COPY
    float within = exactWithin, wider = within + 1.25 * OWN_seam();
    Material m = plain;
#if HAS_SURFACE || IS_GROUP
    mat3 turn = PLACED == 1 ? OWN_inverseRotation : mat3(1.0);
    m.normal = turn * m.normal;
    m.view = turn * m.view;
    m.pixel /= OWN_size();
#endif
#if IS_GROUP
    exactWithin = wider / OWN_size();
    Surface own = INNER_surface(OWN_local(p), m);
    own.distance *= OWN_size();
    own.material.normal *= turn;
#else
#if HAS_SURFACE
    if (IS_COPIED == 1) OWN_sdf(p);  // so that any globals that sdf() sets are this copy's
    INNER_surface(OWN_local(p), m);
    m.normal *= turn;
#endif
#if OVERRIDES
    MATERIAL_FIELDS(OVERRIDE)
#endif
    Surface own = Surface(OWN_sdf(p), m, OWN_layer);
#endif
#if COMBINE
    exactWithin = wider;
    Surface below = BELOW_surface(p, plain);
    vec2 seam = combined(COMBINE, below.distance, own.distance, OWN_seam());
    own = mixSurfaces(below, own, seam.y, seam.x);
#endif
    exactWithin = within;
    return own;
}

// Volumes always add up.
Volume OWN_volume(vec3 p) {
    Volume v = EMPTY_VOLUME;
#if HAS_VOLUME
    LOAD_COPY
#if IS_GROUP
    v = INNER_volume(OWN_local(p));
#else
    INNER_volume(OWN_local(p), v);
#endif
    v = scaleVolume(v, 1.0 / OWN_size());
#endif
#if COMBINE && HAS_VOLUME
    v = addVolumes(BELOW_volume(p), v);
#elif COMBINE
    v = BELOW_volume(p);
#endif
    return v;
}
