// Mixes the two pictures evenly.
vec3 transition(vec2 uv) {
    return mix(outgoing(uv), incoming(uv), handover);
}
