// Where along a block's ray the volumes begin and end. media.glsl strides over the rest.
#include "../lib/media.glsl"

uniform sampler2D guides;  // of cells half as wide
uniform vec2 guidesSize;

vec4 runPass(ivec2 block) {
    vec3 ray = cameraRay(middleOf(block, 2 * GRID_BLOCK));
    float end = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        ivec2 cell = min(2 * block + ivec2(corner & 1, corner >> 1), ivec2(guidesSize) - 1);
        end = max(end, distance(texelFetch(guides, cell, 0).xyz, eye));
    }
    // Any 3x3 blocks together sample each step in nine even places.
    float offset = (float(block.x % 3 * 3 + block.y % 3) + 0.5) / 9.0, t = 0.0, depth = 0.0;
    vec2 stretch = vec2(HUGE, 0.0);
    int steps = 0;
    do {
        float step = mediumStepAt(t);
        Volume v = fieldVolume(eye + ray * (t + offset * step));
        if (v.density + strength(v.emission) > 0.0) stretch = vec2(min(stretch.x, t), t + step);
        depth += v.density * step;
        t += step;
    } while (t < end && depth < 6.0 && ++steps < MAX_MEDIUM_STEPS);
    return vec4(stretch.x, depth < 6.0 ? stretch.y : HUGE, 0.0, 0.0);
}
