// Draws baseline.glsl's picture.
uniform vec2 size, jitter;
uniform vec3 eye, target;
out vec4 color;

void main() {
    color = onePass(gl_FragCoord.xy + jitter, size, eye, target);
}
