// Mirrors one wedge of the picture all round its centre.
uniform int mirrors = 6;          // [2, 16] How many times the pattern repeats.
uniform float angle = 0.0;        // [-180, 180] Turns the picture behind the mirrors, in degrees.
uniform float zoom = 1.0;         // [0.25, 4] Enlarges it.
uniform vec2 center = vec2(0.5);  // [0, 1] Where the wedge's tip is: (0, 0) is the bottom left.

vec3 post(vec2 uv) {
    vec2 shape = vec2(aspect, 1.0), p = (uv - 0.5) * shape;
    float wedge = 6.2831853 / float(max(mirrors, 1));
    float turn = abs(mod(atan(p.x, p.y + 1e-9) + 0.5 * wedge, wedge) - 0.5 * wedge);
    turn += radians(angle);
    vec2 from = center + length(p) * vec2(cos(turn), -sin(turn)) / (shape * max(zoom, 1e-3));
    return picture(1.0 - abs(mod(from, 2.0) - 1.0));  // the picture's edges are mirrors too
}
