// A straight edge crosses the picture and uncovers the next shot.
uniform float angle = 0.0;      // [-180, 180] Where it heads, in degrees: 0 is right, 90 is up.
uniform float softness = 0.05;  // [0, 1] The edge's width, as a share of the way across.

vec3 transition(vec2 uv) {
    vec2 heading = vec2(cos(radians(angle)) * aspect, sin(radians(angle)));
    float span = abs(heading.x) + abs(heading.y);
    float along = 0.5 + dot(uv - 0.5, heading) / span;
    float width = max(softness, 1.5 / (resolution.y * span));
    float front = handover * (1.0 + width);
    return mix(outgoing(uv), incoming(uv), smoothstep(along, along + width, front));
}
