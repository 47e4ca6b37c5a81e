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

// Lambert's diffuse and a GGX highlight with Kelemen's visibility, for a light of some brightness.
vec3 response(Material m, vec3 normal, vec3 ray, vec3 toLight, float brightness) {
    float facing = dot(normal, toLight), lean = facing - dot(normal, ray);
    float span = 2.02 - 2.0 * dot(ray, toLight);  // the half vector's squared length, kept off zero
    float width = m.roughness * m.roughness + 0.01;
    width *= width;
    float lobe = lean * lean * (width - 1.0) + span - 0.02 + 0.02 * width;
    float highlight = width * span / (lobe * lobe + 0.005 * width);
    vec3 diffuse = m.color * (1.0 - m.metallic);
    return (diffuse + mirrorColor(m) * highlight) * (brightness * max(facing, 0.0));
}

// The share of light that a surface mirrors: Schlick's Fresnel, which roughness flattens.
vec3 mirrored(Material m, vec3 normal, vec3 ray) {
    float grazing = 1.0 - abs(dot(normal, ray)), gloss = (1.0 - m.roughness) * grazing * grazing;
    return mirrorColor(m) + (1.0 - mirrorColor(m)) * (gloss * gloss * grazing);
}

// `mirror` is the scene as the surface reflects it, and how much of that to use in place of the sky.
vec3 lit(Material m, Hit hit, vec3 p, vec3 ray, float size, float sunlight, float openness, vec4 mirror) {
    vec3 normal = hit.normal;
    vec3 ambient = ambient_ground + (ambient_color - ambient_ground) * (0.5 + 0.5 * normal.y);
    ambient *= ambient_intensity;
    vec3 around = skyGradient(reflect(ray, normal).y);
    around = openness * (around + (ambient - around) * m.roughness);
#if REFLECTIONS
    around = mix(around, mirror.rgb, mirror.a);
#endif
    vec3 light = m.color * (openness * (1.0 - m.metallic)) * ambient + m.emission;
    light += around * mirrored(m, normal, ray);
    // Some direct light is lost in creases too, which keeps their shape readable in full sun.
    float direct = 0.6 + 0.4 * openness;
#if LAMPS
    for (int i = 0; i < LAMPS; i++) {
        vec3 toLamp = lamps[i].xyz - p;
        float away = max(length(toLamp), size), brightness = direct / (away * away);
        toLamp /= away;
#if LAMP_SHADOWS
        if (lamps[i].w > 0.0 && dot(normal, toLamp) > 0.0) {
            brightness *= unshadowed(clearanceAlong(lifted(p, normal, size), toLamp, size, 0.0, 0.9 * away).x);
        }
#endif
        light += lampColors[i] * response(m, normal, ray, toLamp, brightness);
    }
#endif
    return light + sun_color * response(m, normal, ray, sun_direction, sun_intensity * sunlight * direct);
}

Material materialAt(vec3 p, vec3 normal, float size) {
    Material m = fieldMatter(p, normal, 2.0 * size).material;
    m.roughness = clamp(m.roughness, 0.0, 1.0);
    m.metallic = clamp(m.metallic, 0.0, 1.0);
    return m;
}

// A surface's light as it arrives along the ray that found it.
vec3 arriving(vec3 light, Hit hit, vec3 ray) {
    vec4 air = airAlong(ray, hit.t);
#if GLOW
    air.rgb += glow_intensity * hit.glow * glow_color;
#endif
    return hit.t < MISS ? air.rgb + air.a * light : air.rgb;  // a miss's light may be NaN
}

#if REFLECTIONS
// The scene as seen from p, which is `before` from the eye.
vec3 reflection(vec3 p, vec3 ray, float before) {
    Hit hit = trace(p, ray, 4.0 * footprint * before, before, 0.0);
    float t = min(hit.t, far), size = footprint * (before + t);
    p += ray * t;
    Material m = materialAt(p, hit.normal, size);
    float clearance = sunClearanceAt(hit, p, size, shadows_reach).x;
    float openness = opennessAt(p, hit.normal);
    return arriving(lit(m, hit, p, ray, size, unshadowed(clearance), openness, vec4(0.0)), hit, ray);
}
#endif

// rgb: linear light; a: nearness, which is the target's distance over the hit's, or 0 for a miss.
vec4 shade(Hit hit, vec3 p, vec3 ray, float clearance, float openness) {
    float size = footprint * hit.t, sunlight = unshadowed(clearance);
    Material m = materialAt(p, hit.normal, size);
    vec4 mirror = vec4(0.0);
#if REFLECTIONS
    mirror.a = reflections * (1.0 - smoothstep(0.2, 0.7, m.roughness));
    if (hit.t < MISS && mirror.a > 0.0) {
        mirror.rgb = reflection(lifted(p, hit.normal, size), reflect(ray, hit.normal), hit.t);
    }
#endif
#if EFFORT
    float ease = exp(-0.04 * occlusion_steps * max(hit.effort - 8.0, 0.0));
    sunlight *= ease;
    openness *= ease;
#endif
    vec3 light = arriving(lit(m, hit, p, ray, size, sunlight, openness, mirror), hit, ray);
    return vec4(light, hit.t < MISS ? targetDistance / (hit.t + size) : 0.0);  // rays stop short
}

// Stars are too fine for the scouts, so they are added at full resolution.
vec4 withStars(vec4 light, vec3 ray) {
    return light.a > 0.0 ? light : light + vec4(starsAlong(ray), 0.0);
}

// The bounds also stop NaN, which would spread through bloom and history.
vec4 exposed(vec4 light) {
    return vec4(clamp(exposure * light.rgb, 0.0, 1000.0), light.a);
}
