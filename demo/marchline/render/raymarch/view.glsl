// The views for finding out what is wrong, in the order of VIEWS in render/source.py.
#include "lib/trace.glsl"
#include "../post/srgb.glsl"

uniform float weight;

// From black through violet, red and yellow to white.
vec3 heat(float x) {
    return vec3(smoothstep(0.0, 0.5, x), smoothstep(0.35, 0.9, x),
                0.5 * smoothstep(0.0, 0.15, x) * (1.0 - smoothstep(0.15, 0.5, x)) + smoothstep(0.8, 1.0, x));
}

// How much of a pixel a line covers, whose middle is `away` pixels from it.
float stroke(float away, float width) {
    return clamp(0.5 * width + 0.5 - abs(away), 0.0, 1.0);
}

// The plane that holds the view's axis and its vertical, seen from the side with the eye on the
// left: orange outside, blue inside, contours, and the circles of the central ray's steps.
vec3 slice(vec2 pixel) {
    vec3 forward = cameraForward, up = cameraUp;
    float size = 2.2 * targetDistance / pictureSize.x;
    vec2 q = (pixel - vec2(0.1, 0.5) * pictureSize) * size;
    float d = fieldDistance(eye + q.x * forward + q.y * up), spacing = targetDistance / 16.0;
    vec3 color = (d > 0.0 ? vec3(0.85, 0.55, 0.25) : vec3(0.25, 0.55, 0.9))
               * (1.0 - 0.55 * exp(-abs(d) / (3.0 * spacing)));
    color *= 1.0 - 0.35 * stroke((fract(d / spacing + 0.5) - 0.5) * spacing / size, 1.0);
    color = mix(color, vec3(1.0), stroke(d / size, 1.5));

    float t = 0.0, ink = 0.0;
    for (int i = 0; i < 48 && t < 2.0 * targetDistance; i++) {
        float radius = safeDistance(eye + forward * t), away = distance(q, vec2(t, 0.0));
        ink = max(ink, max(0.8 * stroke((away - radius) / size, 1.0), stroke(away / size, 5.0)));
        if (radius < 0.5 * size) break;
        t += radius;
    }
    if (q.x > 0.0 && q.x < t) ink = max(ink, stroke(q.y / size, 1.0));
    return mix(color, vec3(0.6, 1.0, 0.5), ink);
}

vec3 view(ivec2 pixel) {
    Hit hit = trace(cameraRay(vec2(pixel)), nearPlane());
#if VIEW == 0
    return vec3(hit.found ? targetDistance / (targetDistance + hit.t) : 0.0);
#elif VIEW == 1
    return hit.found ? 0.5 + 0.5 * hit.normal : vec3(0.0);
#elif VIEW == 2
    return heat(hit.steps / 100.0);
#elif VIEW == 3
    float layer = fieldSurface(hit.position, plainMaterial(hit.normal, -hit.ray, hit.size)).layer;
    return hit.found ? 0.55 + 0.4 * cos(2.4 * layer - vec3(0.0, 2.1, 4.2)) : vec3(0.0);
#elif VIEW == 4
    return vec3((vec2(pixel) + 0.5) / pictureSize, 0.0);
#else
    return slice(vec2(pixel) + 0.5);
#endif
}

vec4 runPass(ivec2 pixel) {
    return weight * vec4(fromSrgb(clamp(view(pixel), 0.0, 1.0)), 0.0);
}
