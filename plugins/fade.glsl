// Fades out to a colour, and in from it.
uniform vec3 color = vec3(0.0);  // What is seen half way.
uniform float hold = 0.0;        // [0, 0.9] The share of the time spent on the colour alone.

vec3 transition(vec2 uv) {
    float shown = clamp((abs(2.0 * handover - 1.0) - hold) / max(1.0 - hold, 1e-4), 0.0, 1.0);
    vec3 shot = handover < 0.5 ? outgoing(uv) : incoming(uv);
    // Mixing square roots makes the fade even to the eye.
    vec3 root = mix(sqrt(max(color, 0.0)), sqrt(max(shot, 0.0)), shown);
    return root * root;
}
