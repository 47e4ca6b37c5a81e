// Denoises volumes and beams, between cells whose rays are about as long. Alpha is the transmittance.
#include "atrous.glsl"

uniform float strength;  // of the neighbours' weights

vec4 runPass(ivec2 cell) {
    vec4 centre = texelFetch(noisy, cell, 0), lights[8];
    float t = distance(texelFetch(guides, cell, 0).xyz, eye), noise = 0.5 / float(sampleCount), weights[8];
    for (int i = 0; i < 8; i++) {
        vec3 tap = tapOf(cell, i);
        lights[i] = textureLod(noisy, tap.xy, 0.0);
        weights[i] = strength * tap.z * depthSimilarity(t, distance(textureLod(guides, tap.xy, 0.0).xyz, eye));
        // Only bounced light needs the wide steps. They must leave clouds and the edges of beams alone.
        float contrast = brightness(lights[i] - centre) / (brightness(lights[i] + centre) + 1e-20);
        if (gap > 2) weights[i] *= centre.a * likelihood(vec3(contrast), 0.5 * noise);
    }
    vec4 sum = centre;
    float total = 1.0;
    for (int i = 0; i < 8; i++) {
        // On a slope, opposite changes cancel. Judging them apart would turn it into terraces.
        float change = lights[i].a - centre.a, bend = change + lights[i ^ 4].a - centre.a;
        float weight = max(weights[i] * likelihood(vec3(change), noise),
                           min(weights[i], weights[i ^ 4]) * likelihood(vec3(bend), 2.0 * noise));
        sum += weight * lights[i];
        total += weight;
    }
    return sum / total;
}
