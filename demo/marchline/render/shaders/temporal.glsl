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
        vec2 tent = 1.0 - abs(vec2(cell) - place);
        float share = tent.x * tent.y;
        spread += share * tap;
        sharp += share * share * vec4(tap.rgb, 1.0);
        low = min(low, tap.rgb);
        high = max(high, tap.rgb);
        nearness = max(nearness, tap.a);
    }

    // The direction from the last eye to the nearest of them. It holds for the sky too.
    vec3 ray = normalize(rayThrough(vec2(pixel)));
    vec3 seen = pastView * (ray * targetDistance + (eye - pastEye) * nearness);
    vec2 uv = 0.5 + seen.xy / seen.z;
    bool known = frames > 0.0 && seen.z > 0.0 && uv == clamp(uv, 0.0, 1.0);
    vec4 before = readBuffer(past, pastExtent, uv);

    // Clamping to what is here now keeps moving and morphing shapes from leaving trails.
    vec3 slack = 0.1 * (high - low);
    vec3 kept = clamp(before.rgb, low - slack, high + slack);
    float trust = min(frames, 2.0) * 0.45;
    vec3 light = (sharp.rgb + trust * kept) / (sharp.a + trust);
    return known ? vec4(max(light, 0.0), spread.a) : spread;
}
