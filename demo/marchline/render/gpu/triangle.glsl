// One triangle that covers the viewport. It may hand uniforms on: see hoist() in rewrite.py.
RELAY_DECLARATIONS

void main() {
    RELAY
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
