// Rays inside glass, and light that passes through it.
#include "trace.glsl"

Surface surfaceAt(vec3 p, Hit hit) {
    return fieldSurface(p, plainMaterial(hit.normal, -hit.ray, 2.0 * hit.size));
}

// The field, and the material of the nearest surface, where there is no hit to go by.
Surface surfaceNear(vec3 p, vec3 ray, float size, float within) {
    Surface surface = fieldSurface(p, plainMaterial(-ray, -ray, 2.0 * size), within / stride);
    surface.distance *= stride;
    return surface;
}

// The share of light that a boundary reflects. `eta` is the index before it over the index behind.
float dielectricFresnel(float cosine, float eta) {
    float inner = sqrt(max(1.0 - eta * eta * (1.0 - cosine * cosine), 0.0));  // 0: it all reflects
    vec2 amplitudes = vec2(eta * cosine - inner, cosine - eta * inner)
                    / (vec2(eta * cosine + inner, cosine + eta * inner) + 1e-20);
    return 0.5 * dot(amplitudes, amplitudes);
}

// What is left of white after some way through glass.
vec3 absorbed(vec3 tint, float way) {
    return exp2(way * log2(clamp(tint, 1e-6, 1.0)));
}

#if GLASS
// The way out of the glass, or to something opaque in it. The normal faces back into the glass. If
// the hit is on another layer, `hidesGlass` is left set, so that it can be shaded.
Hit traceInside(Hit last, vec3 ray, bool wanted) {
    // Rays stop half a pixel off a surface, so that is where the glass begins and ends.
    vec3 from = last.position + last.size * sign(dot(ray, last.normal)) * last.normal;
    float t = last.size, size, inward, held;
    int steps = 0;
    do {
        size = last.size + footprint * t;
        hidesGlass = true;
        held = safeDistance(from + ray * t);
        hidesGlass = false;
        Surface surface = surfaceNear(from + ray * t, ray, size, 0.0);
        // One effect can be part glass. It may take a few steps to get in, if it underestimates.
        inward = surface.material.transmission > 0.0 ? size - surface.distance : 0.0;
        if (steps < 2 && held > size) inward = max(inward, size);
        t += min(inward, held);
    } while (wanted && inward > 0.5 * size && held > size && t < far && ++steps < MAX_STEPS);

    hidesGlass = held <= size;
    vec3 p = from + ray * t, normal = gradientAt(p, ray, 0.5 * size);
    return Hit(t < far, ray, p, faceforward(normal, ray, normal), min(t + last.size, far), size, 0.0, 0.0);
}
#endif
