// Where along the rays of a block of 2x2 cells the volumes begin and end. media.glsl strides over the rest.
#include "../lib/media.glsl"

uniform sampler2D guides;
uniform vec2 guidesSize;

vec4 runPass(ivec2 block) {
    vec2 stretch = vec2(HUGE, 0.0);
    // The more paths there are, the smaller the wisps that they would show.
    int ray = 0, rays = clamp(sampleCount / 2, 1, 8);
    do {
        ivec2 cell = min(2 * block + (ivec2(ray ^ ray >> 1, ray) & 1), ivec2(guidesSize) - 1);
        vec3 direction = cameraRay(middleOf(cell, GRID_BLOCK));
        // Any 3x3 blocks together sample each step in nine even places.
        float offset = fract(float(block.x % 3 * 3 + block.y % 3) / 9.0 + 0.618034 * float(ray));
        float t = 0.0, end = distance(texelFetch(guides, cell, 0).xyz, eye), depth = 0.0;
        int steps = 0;
        do {
            float step = mediumStepAt(t);
            Volume v = fieldVolume(eye + direction * (t + offset * step));
            depth += v.density * step;
            if (v.density + strength(v.emission) > 0.0) stretch = vec2(min(stretch.x, t), max(stretch.y, t + step));
            if (depth > 6.0) stretch.y = HUGE;  // it cannot see what lies behind
            t += step;
        } while (t < end && depth <= 6.0 && ++steps < MAX_MEDIUM_STEPS);
    } while (++ray < rays);
    return vec4(stretch, 0.0, 0.0);
}
