#version 330 core
// Dear ImGui's triangles, given in points from the window's top left.
uniform vec2 windowSize;
in vec2 position;
in vec2 uv;
in vec4 color;
out vec2 place;
out vec4 tint;

void main() {
    place = uv;
    tint = color;
    gl_Position = vec4((2.0 * position / windowSize - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
