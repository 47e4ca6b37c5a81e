// Draws a line round each shape, where the depth jumps.
uniform float width = 0.004;     // [0.001, 0.02] As a share of the picture's height.
uniform float threshold = 0.02;  // [0.002, 0.3] The least jump, as a share of the distance.
uniform vec3 color = vec3(0.0);  // The line's. Above 1 it glows, with bloom.
uniform float fill = 1.0;        // [0, 1] How much of the picture is left between the lines.

const int DIRECTIONS = 4;

vec3 post(vec2 uv) {
    // A line finer than a pixel is drawn a pixel wide, and fainter.
    float reach = max(0.5 * width, 0.75 / resolution.y), here = 1.0 / depth(uv), line = 0.0;
    for (int i = 0; i < DIRECTIONS; i++) {
        float angle = 3.1415927 * (float(i) + 0.5) / float(DIRECTIONS);
        vec2 offset = reach * vec2(cos(angle) / aspect, sin(angle));
        if (any(greaterThan(abs(uv - 0.5) + abs(offset), 0.5 - 0.5 / resolution))) continue;
        float a = 1.0 / depth(uv + offset), b = 1.0 / depth(uv - offset);
        // Across a plane, however steep, inverse depth is linear. What is left over is an edge.
        float bend = abs(a + b - 2.0 * here) / max(max(a, b), max(here, 0.05));
        line += smoothstep(0.5, 2.0, bend / max(threshold, 1e-4));
    }
    float cover = min(line / 2.5, 1.0) * min(0.5 * width / reach, 1.0);
    return mix(fill * picture(uv), color, cover);
}
