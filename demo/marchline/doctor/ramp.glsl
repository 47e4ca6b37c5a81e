// A Shadertoy shader whose every pixel is known.
void mainImage(out vec4 color, in vec2 pixel) {
    color = vec4(pixel / iResolution.xy, 0.5, 1.0);
}
