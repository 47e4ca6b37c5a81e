// One layer: an effect, placed, and combined with the layers below. Each layer has its own copy.
#include "../../glsl/settings/layer.glsl"
#include "../../glsl/settings/material.glsl"
uniform mat3 unturn;
uniform vec4 given;  // 1 for each of the material's settings that the timeline gives

float size() {
    return PLACED == 1 ? max(scale, 1e-12) : 1.0;
}

vec3 local(vec3 p) {
    return PLACED == 1 ? unturn * (p - position) / size() : p;
}

float placedSdf(vec3 p) {
    return EFFECT(sdf)(local(p)) * size();
}

float stackDistance(vec3 p) {
#if COMBINE
    return combined(COMBINE, BELOW(Distance)(p), placedSdf(p), SMOOTH == 1 ? blend : 0.0).x;
#else
    return placedSdf(p);
#endif
}

Matter stackMatter(vec3 p, Material plain) {
    Material m = plain;
#if HAS_SURFACE
    if (PLACED == 1) m.normal = unturn * m.normal;
    m.pixel /= size();
    EFFECT(surface)(local(p), m);
#endif
#if REPAINTS
    m.color = mix(m.color, color, given.x);
    m.roughness = mix(m.roughness, roughness, given.y);
    m.metallic = mix(m.metallic, metallic, given.z);
    m.emission = mix(m.emission, emission, given.w);
#endif
    Matter matter = Matter(placedSdf(p), m, float(LAYER));
#if COMBINE
    Matter below = BELOW(Matter)(p, plain);
    vec2 seam = combined(COMBINE, below.distance, matter.distance, SMOOTH == 1 ? blend : 0.0);
    matter = mixMatter(below, matter, seam.y, seam.x);
#endif
    return matter;
}
