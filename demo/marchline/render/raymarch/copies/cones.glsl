// Cones round a copy's origin. Its reach is where they are no longer known to be empty.

const float FARTHEST_REACH = 1e4;

// No direction is further than this from one of `count` on a spiral.
float spreadOf(float count) {
    return 2.9 / sqrt(count);
}

vec3 directionOf(float index, float count) {
    float y = (2.0 * index + 1.0) / count - 1.0, angle = 2.39996323 * index;
    return vec3(sqrt(1.0 - y * y) * vec2(sin(angle), cos(angle)), y);
}

// How far in the whole width of a cone is empty, given the field on its axis at some radius.
float emptyDownTo(float radius, float field, float spread) {
    float share = field / (steepness * radius), bend = 0.5 * spread * spread;
    return share > spread ? radius * (1.0 - bend - sqrt(bend * bend + share * share - spread * spread)) : radius;
}
