// A guess at how much bounced light gets past nearby surfaces. The light grid is divided by it before
// denoising and multiplied after, so that creases and contact shadows stay sharp.
#include "trace.glsl"

float contactVisibility(Hit hit) {
    float visibility = 1.0, height = 3.0 * hit.size;
    vec3 weights = vec3(0.27, 0.15, 0.2);
    int taps = 0;
    do {
        // Above 1, the tap is inside a shape, as under a ball. That is far darker than a corner.
        float occlusion = clamp(1.0 - fieldBound(hit.position + hit.normal * height, height) / height, 0.0, 1.7);
        visibility *= 1.0 - weights.x * occlusion * occlusion;
        height *= 3.5;
        weights = weights.yzx;
    } while (++taps < 3);
    return visibility;
}
