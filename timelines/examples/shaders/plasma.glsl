// A slow plasma, written as it would be on Shadertoy.
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = 3.0 * (pixel - 0.5 * iResolution.xy) / iResolution.y;
    for (float i = 1.0; i < 5.0; i++) p += 0.6 / i * sin(1.7 * i * p.yx + 0.5 * iTime + i);
    float band = 0.5 + 0.5 * sin(p.x + 1.5 * p.y);
    color = vec4(mix(vec3(0.05, 0.03, 0.2), vec3(0.85, 0.3, 0.45), band * band * band), 1.0);
}
