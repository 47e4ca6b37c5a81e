// Signed distances to shapes at the origin: negative inside, and never an overestimate.
// Round shapes stand on the y axis. A `size` is measured from the centre, like a radius.

// A disc in the plane.
float circle(vec2 p, float radius) {
    return length(p) - radius;
}

// A rectangle in the plane.
float rectangle(vec2 p, vec2 size) {
    vec2 beyond = abs(p) - size;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

// Gives a flat shape depth, as in extrude(circle(p.xy, 1.0), p.z, 0.2).
float extrude(float outline, float along, float halfDepth) {
    vec2 beyond = vec2(outline, abs(along) - halfDepth);
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

// Sweeps a flat shape round the y axis, as in rectangle(revolve(p, 1.0), vec2(0.2)).
vec2 revolve(vec3 p, float radius) {
    return vec2(length(p.xz) - radius, p.y);
}

// A ball.
float sphere(vec3 p, float radius) {
    return length(p) - radius;
}

// A box with sharp edges.
float box(vec3 p, vec3 size) {
    vec3 beyond = abs(p) - size;
    return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}

// A box of the same outer size, with rounded edges.
float roundedBox(vec3 p, vec3 size, float radius) {
    return box(p, size - radius) - radius;
}

// Everything behind a plane, which lies `offset` along its unit normal.
float plane(vec3 p, vec3 normal, float offset) {
    return dot(p, normal) - offset;
}

// A ring with a round tube.
float torus(vec3 p, float radius, float tubeRadius) {
    return circle(revolve(p, radius), tubeRadius);
}

// Everything within `radius` of the line from a to b.
float capsule(vec3 p, vec3 a, vec3 b, float radius) {
    vec3 line = b - a;
    float along = clamp(dot(p - a, line) / max(dot(line, line), 1e-30), 0.0, 1.0);
    return length(p - a - along * line) - radius;
}

// A cylinder with flat ends.
float cylinder(vec3 p, float radius, float halfHeight) {
    return extrude(circle(p.xz, radius), p.y, halfHeight);
}

// A cone with its base on y = 0 and its tip at y = height.
float cone(vec3 p, float radius, float height) {
    vec2 fromRim = revolve(p, radius), side = vec2(-radius, height);
    vec2 toSide = fromRim - side * clamp(dot(fromRim, side) / dot(side, side), 0.0, 1.0);
    vec2 toBase = vec2(max(fromRim.x, 0.0), fromRim.y);
    bool inside = p.y > 0.0 && dot(fromRim, vec2(height, radius)) < 0.0;
    return sqrt(min(dot(toSide, toSide), dot(toBase, toBase))) * (inside ? -1.0 : 1.0);
}

// An octahedron with corners on the axes. An underestimate off its edges.
float octahedron(vec3 p, float radius) {
    return (dot(abs(p), vec3(1.0)) - radius) / sqrt(3.0);
}

// A tetrahedron in a cube, with a corner at vec3(size). An underestimate off its edges.
float tetrahedron(vec3 p, float size) {
    return (max(abs(p.x + p.y) - p.z, abs(p.x - p.y) + p.z) - size) / sqrt(3.0);
}

// An endless gyroid sheet, at least `thickness` thick. An underestimate.
float gyroid(vec3 p, float period, float thickness) {
    float frequency = radians(360.0) / period;
    float wave = dot(sin(frequency * p), cos(frequency * p.yzx));
    return abs(wave) / (sqrt(3.0) * frequency) - 0.5 * thickness;  // sqrt(3): its steepest slope
}

// The usual estimate for an escape-time fractal, r log(r) / (2 slope), from the orbit's last
// squared length and its derivative.
float escapeDistance(float r2, float slope) {
    // A float's bits are nearly its logarithm, and a parabola leaves under 0.01 of the rest.
    float octaves = float(floatBitsToInt(r2) - floatBitsToInt(1.0)) / 8388608.0;
    float part = fract(octaves);
    return 0.25 * log(2.0) * (octaves + 0.3466 * part * (1.0 - part)) * sqrt(r2) / slope;
}
