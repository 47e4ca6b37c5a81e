// The cheapest picture of a buffer, so that the engine's own cost stands out.
void mainImage(out vec4 color, in vec2 pixel) {
    color = 0.5 + texture(iChannel0, pixel / iResolution.xy);
}
