// Denoises the light on surfaces. It spreads only over like surfaces, and only as far as noise can
// explain the differences (after Schied et al., Spatiotemporal Variance-Guided Filtering). Alpha is the
// light's variance. Most constants are a least-squares fit to converged pictures of six scenes.
#include "atrous.glsl"

uniform sampler2D rays;
uniform bool hasHistory;  // if so, the mean over frames removes noise too

vec4 lightAt(vec2 uv, Guide guide) {
    vec4 light = textureLod(noisy, uv, 0.0);
    if (gap > 1 || !guide.isValid) return light;
    // Before the first step, alpha is the samples' mean square. With few, some of the mean itself counts as noise.
    float n = float(sampleCount), mean = brightness(light), scale = 1.0 / guide.shade;
    return scale * vec4(light.rgb, scale * max(light.a - mean * mean * (n - 1.0) / n, 0.0) / n);
}

// About the share by which the light of two cells should differ, to judge by their shapes alone.
// `size` is half a pixel at the first.
float mismatch(Guide own, Guide other, float size) {
    vec3 apart = (other.position - own.position) / size;
    vec2 heights = vec2(dot(apart, own.normal), dot(apart, other.normal));
    float squared = dot(apart, apart), darker = own.shade - other.shade, enclosed = 1.1 - own.shade;
    return 1.5 * dot(heights, heights) / (float(gap) * (500.0 + squared))
         + 0.8 * (1.0 - dot(own.normal, other.normal)) / (own.roughness * own.roughness + 0.01)
         + 2.5 * darker * darker
         + 4e-4 * squared * enclosed * enclosed;  // light changes fastest near other surfaces
}

vec4 runPass(ivec2 cell) {
    vec2 uv = (vec2(cell) + 0.5) * noisyTexel;
    Guide own = unpackGuide(textureLod(guides, uv, 0.0));
    vec4 centre = lightAt(uv, own), around = centre, lights[8];
    if (!own.isValid) return centre;
    float size = upscale * length(textureLod(rays, uv, 0.0).xyz), mismatches[8], weights[8];
    for (int i = 0; i < 8; i++) {
        vec3 tap = tapOf(cell, i);
        Guide other = unpackGuide(textureLod(guides, tap.xy, 0.0));
        weights[i] = other.isValid ? tap.z : 0.0;
        lights[i] = lightAt(tap.xy, other);
        mismatches[i] = mismatch(own, other, size);
        around += sign(weights[i]) * lights[i];
    }
    around /= 9.0;
    // The noisier a cell still is, the better off it is with the light of less similar ones.
    float mean = brightness(around), doubt = (around.a + 1e-12) / (mean * mean + 1e-12) + 1e-5;
    float strictness = inversesqrt(doubt / float(gap)) * (hasHistory ? 2.0 : 1.0);
    for (int i = 0; i < 8; i++) {
        float unlike = 1.0 + strictness * mismatches[i];
        weights[i] /= unlike * unlike;
    }
    // A glossy reflection is blurred by about its lobe's angle, and should be by no more.
    float blur = 0.5 * own.roughness * own.roughness / (upscale * footprint * float(GRID_BLOCK));
    float reach = clamp(0.5 * blur / float(gap) - 0.25, 0.0, 1.0);
    reach *= mix(1.0, 1.25 * pow(float(gap), 0.4), own.roughness);  // matte light takes a flatter kernel

    vec4 sum = centre;
    float total = 1.0, squares = 1.0, noise = 6.0 * centre.a + 2.0 * around.a;
    for (int i = 0; i < 8; i++) {
        vec4 light = lights[i], opposite = lights[i ^ 4];
        float alone = weights[i] * likelihood(light.rgb - centre.rgb, noise + 4.0 * light.a);
        // On a slope, opposite changes cancel. Judging them apart would turn it into terraces.
        vec3 bend = light.rgb + opposite.rgb - 2.0 * centre.rgb;
        float paired = min(weights[i], weights[i ^ 4]) * likelihood(bend, 12.0 * noise + 9.0 * (light.a + opposite.a));
        float weight = reach * max(alone, paired);
        sum += weight * vec4(light.rgb, weight * light.a);
        total += weight;
        squares += weight * weight;
    }
    // Cells whose paths all missed a lamp see no variance, and would stay as a dark spot.
    if (gap < 4) sum.a = max(sum.a, squares * around.a);
    return vec4(sum.rgb, sum.a / total) / total;
}
