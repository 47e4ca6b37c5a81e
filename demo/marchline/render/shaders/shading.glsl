// The light that leaves a hit towards the eye.
#include "visibility.glsl"
#include "sky.glsl"

#if LAMPS
uniform vec4 lamps[LAMPS];  // xyz: position; w: 1 if it casts shadows
uniform vec3 lampColors[LAMPS];
#endif

vec3 mirrorColor(Material m) {
    return mix(vec3(0.04), m.color, m.metallic);
}

// Lambert's diffuse and a GGX highlight with Kelemen's visibility, for a light of brightness 1.
vec3 response(Material m, vec3 normal, vec3 ray, vec3 toLight) {
    vec3 between = toLight - ray;
    float span = max(dot(between, between), 0.1), lean = dot(normal, between);
    float width = max(m.roughness * m.roughness, 0.01);
    width *= width;
    float lobe = min(lean * lean / span, 1.0) * (width - 1.0) + 1.0;
    float highlight = min(width / (lobe * lobe * span), 200.0);
    vec3 diffuse = m.color * (1.0 - m.metallic);
    return (diffuse + mirrorColor(m) * highlight) * max(dot(normal, toLight), 0.0);
}

// The share of light that a surface mirrors: Schlick's Fresnel, which roughness flattens.
vec3 mirrored(Material m, vec3 normal, vec3 ray) {
    float grazing = clamp(1.0 + dot(normal, ray), 0.0, 1.0), gloss = 1.0 - m.roughness;
    float squared = grazing * grazing;
    return mix(mirrorColor(m), vec3(1.0), gloss * gloss * squared * squared * grazing);
}

vec3 ambientAlong(vec3 direction) {
    return ambient_intensity * mix(ambient_ground, ambient_color, 0.5 + 0.5 * direction.y);
}

// What a surface mirrors when the scene is left out: the sky, which roughness blurs to the ambient.
vec3 surroundings(Material m, vec3 bounce) {
    return mix(skyGradient(bounce.y), ambientAlong(bounce), m.roughness);
}

// `seen` holds the sunlight and the openness at p, and `around` what the surface mirrors.
vec3 lit(Material m, vec3 p, vec3 normal, vec3 ray, float size, vec2 seen, vec3 around) {
    // Some sunlight is lost in creases too, which keeps their shape readable in full sun.
    float sunlight = sun_intensity * seen.x * (0.6 + 0.4 * seen.y);
    vec3 light = sun_color * sunlight * response(m, normal, ray, sun_direction);
    light += seen.y * m.color * (1.0 - m.metallic) * ambientAlong(normal);
    light += around * mirrored(m, normal, ray);
#if LAMPS
    for (int i = 0; i < LAMPS; i++) {
        vec3 toLamp = lamps[i].xyz - p;
        float away = max(length(toLamp), size);
        toLamp /= away;
        vec3 lamplight = lampColors[i] / (away * away) * response(m, normal, ray, toLamp);
#if LAMP_SHADOWS
        if (lamps[i].w > 0.0 && dot(normal, toLamp) > 0.0) {
            lamplight *= shadowAt(p, normal, size, toLamp, 0.9 * away);
        }
#endif
        light += lamplight * (0.6 + 0.4 * seen.y);
    }
#endif
    return light + m.emission;
}

Material materialAt(vec3 p, vec3 normal, float size) {
    Material m = fieldMatter(p, normal, 2.0 * size).material;
    m.color = max(m.color, 0.0);
    m.roughness = clamp(m.roughness, 0.0, 1.0);
    m.metallic = clamp(m.metallic, 0.0, 1.0);
    return m;
}

#if REFLECTIONS
// The scene as seen from p, which is `before` from the eye.
vec3 reflection(vec3 p, vec3 ray, float before) {
    float d;
    Hit hit = trace(p, ray, 4.0 * footprint * before, before, d);
    vec3 light = vec3(0.0);
    if (hit.t < MISS) {
        float size = footprint * (before + hit.t);
        p += ray * hit.t;
        vec3 normal = normalize(slopeAt(p, d, ray, size));
        Material m = materialAt(p, normal, size);
        vec2 seen = vec2(sunlightAt(p, normal, size), opennessAt(p, normal));
        light = lit(m, p, normal, ray, size, seen, seen.y * surroundings(m, reflect(ray, normal)));
    }
    return throughAir(light, ray, hit.t) + glow_intensity * hit.glow * glow_color;
}
#endif

// rgb: linear light, exposed; a: nearness, which is the target's distance over the hit's.
vec4 shade(Hit hit, vec3 ray, vec2 seen) {
    float t = min(hit.t, far), size = footprint * t;
    vec3 p = eye + ray * t, bounce = reflect(ray, hit.normal);
    Material m = materialAt(p, hit.normal, size);
#if EFFORT
    seen *= exp(-0.04 * occlusion_steps * max(hit.effort - 8.0, 0.0));
#endif
    vec3 around = seen.y * surroundings(m, bounce);
#if REFLECTIONS
    float share = reflections * (1.0 - smoothstep(0.2, 0.7, m.roughness));
    if (hit.t < MISS && share > 0.0) {
        around = mix(around, reflection(p + 2.0 * size * hit.normal, bounce, t), share);
    }
#endif
    vec3 light = throughAir(lit(m, p, hit.normal, ray, size, seen, around), ray, hit.t);
#if GLOW
    light += glow_intensity * hit.glow * glow_color;
#endif
    // The comparison also fails for NaN, which would spread through bloom and history.
    light *= exposure;
    light = light.r + light.g + light.b < MISS ? clamp(light, 0.0, 1000.0) : vec3(0.0);
    return vec4(light, targetDistance / hit.t);
}
