// Video feedback: echoes of the picture zoom and turn away, as when a camera films its own monitor.
uniform float duration = 1.0;     // [0.1, 3] Seconds until an echo has gone.
uniform float zoom = 2.5;         // [0.2, 8] How many times larger the echoes grow in a second.
uniform float spin = 30.0;        // [-180, 180] Degrees a second, anticlockwise.
uniform float hue = 120.0;        // [-360, 360] Degrees a second that their colour turns.
uniform vec2 center = vec2(0.5);  // [0, 1] What they zoom from: (0, 0) is the bottom left.

#pragma memory duration

// Light is held to BRIGHTEST, and falls towards -FAINTEST, so that it truly reaches 0 in time.
const float BRIGHTEST = 2.0, FAINTEST = 0.1;

// Rotates about the axis of the greys, and keeps the brightest channel's level.
vec3 turnHue(vec3 color, float angle) {
    const vec3 axis = vec3(0.57735027);
    vec3 turned = mix(axis * dot(axis, color), color, cos(angle)) + cross(axis, color) * sin(angle);
    turned = max(turned, 1e-9);
    return turned * max(color.r, max(color.g, color.b)) / max(turned.r, max(turned.g, turned.b));
}

vec3 post(vec2 uv) {
    vec2 shape = vec2(aspect, 1.0), away = (uv - center) * shape;
    float angle = radians(spin) * elapsed, c = cos(angle), s = sin(angle);
    vec2 from = center + mat2(c, -s, s, c) * away / (shape * pow(max(zoom, 1e-3), elapsed));
    float inside = float(from == clamp(from, 0.0, 1.0));

    vec3 echo = turnHue(clamp(previous(from), 0.0, BRIGHTEST), radians(hue) * elapsed);
    float kept = pow(FAINTEST / (BRIGHTEST + FAINTEST), elapsed / max(duration, 1e-3));
    return max(picture(uv), inside * ((echo + FAINTEST) * kept - FAINTEST));
}
