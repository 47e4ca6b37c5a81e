// The greatest in each row of `reaches`.
uniform sampler2D reaches;

vec4 runPass(ivec2 pixel) {
    float most = 0.0;
    for (int x = 0; x < textureSize(reaches, 0).x; x++) most = max(most, texelFetch(reaches, ivec2(x, pixel.y), 0).x);
    return vec4(most);
}
