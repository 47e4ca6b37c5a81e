// One step of an a-trous filter over the light grid: nine cells, `gap` apart. It spreads light only
// over like surfaces, and only as far as noise can explain the differences (after Schied et al.,
// Spatiotemporal Variance-Guided Filtering).
//
// For surfaces, alpha is the variance of the light. For media, it is their transmittance.
#include "../lib/camera.glsl"
#include "guide.glsl"

uniform sampler2D noisy, guides, rays;
uniform vec2 noisySize, noisyTexel;
uniform int gap;
uniform int sampleCount;

const float TOLERANCE = 10.0;  // the square of how many standard deviations it takes for noise

float brightness(vec4 light) {
    return dot(light.rgb, vec3(1.0 / 3.0));
}

vec4 lightAt(vec2 uv) {
    vec4 light = textureLod(noisy, uv, 0.0);
    // Before the first step, alpha is the samples' mean square. With few, some of the mean itself counts as noise.
    float n = float(sampleCount), mean = brightness(light);
    if (IS_MEDIUM == 0 && gap == 1) light.a = max(light.a - mean * mean * (n - 1.0) / n, 0.0) / n;
    return light;
}

// Near 1 for changes that noise explains, and falling fast beyond.
vec2 likelihood(vec2 changes, vec2 noise) {
    vec2 excess = min(changes * changes / noise, 1e6);
    return 1.0 / (1.0 + excess * excess);
}

vec4 runPass(ivec2 cell) {
    vec2 uv = (vec2(cell) + 0.5) * noisyTexel;
    Guide own = unpackGuide(textureLod(guides, uv, 0.0));
    vec4 centre = lightAt(uv);
    if (IS_MEDIUM == 0 && !own.isValid) return centre;
    float size = upscale * length(textureLod(rays, uv, 0.0).xyz), t = distance(own.position, eye);
    // A glossy reflection is blurred by about its lobe's angle, and should be by no more.
    float blur = 0.5 * own.roughness * own.roughness / (upscale * footprint * float(GRID_BLOCK));
    float reach = IS_MEDIUM == 1 ? 1.0 : clamp(0.5 * blur / float(gap) - 0.25, 0.0, 1.0);
    // A cell that is still noisy after the first steps has few like it: on a crease, say, or a small
    // ball. It is better off with the light of less similar ones.
    float mean = brightness(centre), doubt = centre.a / (mean * mean + 1e-12);
    float strictness = gap < 4 ? 1.0 : max(1.0 / (1.0 + 30.0 * doubt), 0.2);
    vec4 sum = centre;
    float total = 1.0, squares = 1.0, variances = centre.a;
    for (int pair = 0; pair < 4; pair++) {
        vec2 offset = vec2(pair % 3 - 1, pair / 3 - 1), weights;
        vec4 lights[2];
        for (int side = 0; side < 2; side++) {
            vec2 place = vec2(cell) + float(gap * (2 * side - 1)) * offset;
            vec2 inside = clamp(place, vec2(0.0), noisySize - 1.0);
            uv = (inside + 0.5) * noisyTexel;
            Guide guide = unpackGuide(textureLod(guides, uv, 0.0));
            lights[side] = lightAt(uv);
            weights[side] = inside != place ? 0.0
                          : IS_MEDIUM == 1 ? depthSimilarity(t, distance(guide.position, eye))
                          : pow(similarity(guide, own.position, own.normal, size) + 1e-30, strictness);
        }
#if IS_MEDIUM
        vec2 changes = vec2(lights[0].a, lights[1].a) - centre.a, noise = vec2(0.5 / float(sampleCount));
        // Only bounced light needs the wide steps. They must leave clouds and the edges of beams alone.
        vec2 others = vec2(brightness(lights[0]), brightness(lights[1]));
        if (gap > 2) weights *= centre.a * likelihood((others - mean) / (others + mean + 1e-20), 0.5 * noise);
#else
        vec2 changes = vec2(brightness(lights[0]), brightness(lights[1])) - mean;
        vec2 noise = TOLERANCE * (vec2(lights[0].a, lights[1].a) + centre.a) + 1e-12;
#endif
        // On a slope, opposite changes cancel. Judging them apart would turn it into terraces.
        float bend = 0.5 * (changes.x + changes.y);
        float both = min(weights.x, weights.y) * likelihood(vec2(2.0 * bend), vec2(noise.x + noise.y)).x;
        weights = max(weights * likelihood(changes, noise), both) * reach * exp2(-dot(offset, offset));
        vec2 shares = IS_MEDIUM == 1 ? weights : weights * weights;
        sum += vec4(weights.x * lights[0].rgb + weights.y * lights[1].rgb, dot(shares, vec2(lights[0].a, lights[1].a)));
        total += weights.x + weights.y;
        squares += dot(weights, weights);
        variances += lights[0].a + lights[1].a;
    }
    // Cells whose paths all missed a lamp see no variance, and would stay as a dark spot.
    if (IS_MEDIUM == 0 && gap < 4) sum.a = max(sum.a, squares * variances / 9.0);
    return vec4(sum.rgb, IS_MEDIUM == 1 ? sum.a : sum.a / total) / total;
}
