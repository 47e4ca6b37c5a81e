// The next shot takes over by depth, from near to far, behind a glowing front.
uniform float softness = 0.15;             // [0.01, 1] The depth of the front.
uniform bool reverse = false;              // Go from far to near.
uniform float glow = 0.3;                  // [0, 1] The brightness of the front.
uniform vec3 color = vec3(1.0, 0.6, 0.3);  // The colour of the front.

vec3 transition(vec2 uv) {
    float nearest = min(outgoingDepth(uv), incomingDepth(uv));
    float cube = nearest * nearest * nearest;
    float order = cube / (1.0 + cube);  // the camera's target comes half way
    // The sky is all at one depth, so it changes slowly and unlit rather than in a flash.
    float sky = smoothstep(0.9, 1.0, order);
    float width = clamp(mix(softness, max(softness, 0.4), sky), 1e-3, 1.0);
    float start = (reverse ? 1.0 - order : order) * (1.0 - width);
    float share = smoothstep(start, start + width, handover);

    float front = 4.0 * share * (1.0 - share) * (1.0 - sky);
    vec3 mixed = mix(outgoing(uv), incoming(uv), share);
    return mixed + (1.0 - mixed) * min(glow * front * front * color, 1.0);
}
