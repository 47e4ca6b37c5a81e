// How far some copies reach: a row for each of those that are measured, and a column for each direction.
uniform ivec2 measuredTexels;  // the first and the number of those that list them: a grid and a row
uniform vec2 resolution;

#define MEASURE(grid, measure, list) if (int(own.x) == grid.z) found = measure(int(own.y), direction, spread);

vec4 runPass(ivec2 pixel) {
    // No direction is further than `spread` from one on this spiral.
    float y = (2.0 * float(pixel.x) + 1.0) / resolution.x - 1.0, angle = 2.39996323 * float(pixel.x);
    float spread = 2.9 / sqrt(resolution.x);
    vec3 direction = vec3(sqrt(1.0 - y * y) * vec2(sin(angle), cos(angle)), y);
    vec2 own = pixel.y < measuredTexels.y ? tableTexel(measuredTexels.x + pixel.y).xy : vec2(-1.0), found = vec2(0.0);
    EACH_COPIES(MEASURE)
    return vec4(found, 0.0, 0.0);
}
