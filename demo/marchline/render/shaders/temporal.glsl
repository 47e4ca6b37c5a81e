// Blends this frame's samples into the last picture, moved to where its surfaces are now.
#include "buffer.glsl"
#include "rays.glsl"

uniform sampler2D fresh, past;
uniform vec4 pastExtent;
uniform vec2 freshSize, pastSize, resolution;
uniform vec2 jitter;   // of the fresh samples, in their own pixels
uniform float frames;  // in the past picture
uniform vec3 pastEye;
uniform mat3 pastView;

const float SLACK = 0.3;  // how far past the fresh samples' range the past may lie
const float TRUST = 0.6;  // the past's weight, where a fresh sample in the pixel's middle has 1

// Blending happens on a curve like the tone map's, or one bright sample would outweigh many.
vec3 pressed(vec3 light) {
    return light / (1.0 + 0.4 * (light.r + light.g + light.b));
}

vec3 released(vec3 light) {
    return light / max(1.0 - 0.4 * (light.r + light.g + light.b), 1e-3);
}

vec4 runPass(ivec2 pixel) {
    // The four fresh samples round this pixel.
    vec2 place = (vec2(pixel) + 0.5) / resolution * freshSize - 0.5 - jitter;
    ivec2 corner = ivec2(floor(place));
    vec3 low = vec3(1e9), high = vec3(0.0);
    vec4 spread = vec4(0.0), sharp = vec4(0.0);
    float nearness = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 cell = corner + ivec2(i & 1, i >> 1);
        vec4 tap = texelFetch(fresh, clamp(cell, ivec2(0), ivec2(freshSize) - 1), 0);
        tap.rgb = pressed(tap.rgb);
        vec2 tent = 1.0 - abs(vec2(cell) - place);
        float share = tent.x * tent.y;
        spread += share * tap;
        sharp += share * share * share * vec4(tap.rgb, 1.0);
        low = min(low, tap.rgb);
        high = max(high, tap.rgb);
        nearness = max(nearness, tap.a);
    }

    // The direction from the last eye to the nearest of them. It holds for the sky too.
    vec3 ray = normalize(rayThrough(vec2(pixel)));
    vec3 seen = pastView * (ray * targetDistance + (eye - pastEye) * nearness);
    vec2 uv = 0.5 + seen.xy / seen.z;
    if (frames == 0.0 || seen.z <= 0.0 || uv != clamp(uv, 0.0, 1.0)) {
        return vec4(released(spread.rgb), spread.a);
    }
    // A bilinear read would blur the picture more with every frame.
    vec3 before = pressed(readSharply(past, pastExtent, pastSize, uv).rgb);

    // Clamping to what is here now keeps moving and morphing shapes from leaving trails.
    vec3 slack = SLACK * (high - low), kept = clamp(before, low - slack, high + slack);
    float trust = min(0.4 * frames, TRUST);
    vec3 light = max(sharp.rgb + trust * kept, 0.0) / (sharp.a + trust);
    return vec4(released(light), spread.a);
}
