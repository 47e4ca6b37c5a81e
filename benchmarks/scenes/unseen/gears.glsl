// A machine: five spoked gears on axles, in front of a wall.
vec2 sector(vec2 p, float count) {
    float width = 6.2831853 / count, angle = mod(atan(p.y, p.x), width) - 0.5 * width;
    return length(p) * vec2(cos(angle), sin(angle));
}

float gear(vec3 p, float radius) {
    float r = length(p.xy);
    vec2 tooth = abs(sector(p.xy, floor(18.0 * radius)) - vec2(radius, 0.0)) - vec2(0.12, 0.07);
    float spokes = max(abs(sector(p.xy, 5.0).y) - 0.07, r - 0.9 * radius);
    float outline = min(min(abs(r - radius + 0.13) - 0.1, max(tooth.x, tooth.y)), min(spokes, r - 0.25));
    return min(max(outline, abs(p.z) - 0.1) - 0.015, max(r - 0.1, -0.3 - p.z));
}

float sdf(vec3 p) {
    float d = 0.9 - p.z;
    for (int i = 0; i < 5; i++) {
        float side = float(i & 1);
        d = min(d, gear(p - vec3(1.65 * float(i - 2), 1.2 * side - 0.5, 0.0), 1.15 - 0.35 * side));
    }
    return d;
}
