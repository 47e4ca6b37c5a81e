// Rays from the sun stream past whatever stands against the sky. Point the camera near the sun.
uniform float strength = 1.0;              // [0, 3] The brightness of the rays.
uniform float reach = 0.85;                // [0, 1] Their length, as a share of the way to the sun.
uniform float radius = 0.4;                // [0.05, 2] The sky that shines, in picture heights.
uniform float threshold = 1.5;             // [0, 8] Surfaces brighter than this shine too.
uniform vec3 tint = vec3(1.0, 0.9, 0.75);  // The colour of the rays.
uniform bool from_sun = true;              // Otherwise the rays come from `center`.
uniform vec2 center = vec2(0.5);           // [0, 1] From the top left (0, 0) to the bottom right.

// Two blurs towards the source, of TAPS each, sample as finely as one of TAPS squared.
#pragma pass shining 90
#pragma pass coarse 90
#pragma pass fine 90

const int TAPS = 8;

vec2 source() {
    return from_sun ? clamp(sunOnScreen.xy, -4.0, 5.0) : vec2(center.x, 1.0 - center.y);
}

vec3 light(vec2 uv) {
    vec3 color = min(picture(uv), 8.0);
    float peak = max(max(color.r, color.g), color.b);
    float sky = step(5e3, depth(uv));
    return color * max(sky, smoothstep(threshold, 2.0 * threshold + 1e-4, peak));
}

#include "_shrink.glsl"

vec3 shining(vec2 uv) {
    vec2 away = (uv - source()) * vec2(aspect, 1.0) / max(radius, 1e-3);
    float falloff = 1.0 / (1.0 + dot(away, away));
    return shrink(uv) * falloff * falloff;
}

vec3 coarse(vec2 uv) {
    vec2 stride = (source() - uv) * reach / float(TAPS);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++) sum += shiningPass(uv + float(i) * stride);
    return sum / float(TAPS);
}

vec3 fine(vec2 uv) {
    vec2 stride = (source() - uv) * reach / float(TAPS * TAPS);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++) sum += coarsePass(uv + 1.5 * float(i) * stride);
    return sum / float(TAPS);
}

vec3 post(vec2 uv) {
    float ahead = from_sun ? smoothstep(0.1, 0.6, sunOnScreen.z) : 1.0;
    return picture(uv) + strength * ahead * tint * finePass(uv);
}
