// Filters one stamp of an overlay. The texture and the result are premultiplied sRGB.
uniform sampler2D atlas;
uniform vec2 wave;
uniform bool isCoverage;  // the atlas has one channel: outlines, which stay crisp when magnified

in vec2 inBox;
in float ripple;
flat in vec2 boxSize;
flat in vec4 texels;
flat in vec4 tint;
flat in float unit;

vec4 tap(vec2 texel, float level) {
    vec2 inside = texels.xy + clamp(texel, vec2(0.5), texels.zw - 0.5);
    vec4 ink = textureLod(atlas, inside / vec2(textureSize(atlas, 0)), level);
    return isCoverage ? ink.rrrr : ink;
}

vec4 runPass(ivec2 pixel) {
    vec2 p = inBox + vec2(0.0, wave.x * sin(ripple));
    vec2 texel = p / boxSize * texels.zw;
    float footprint = texels.w / (boxSize.y * unit);  // texels in a pixel

#if IS_HALO
    vec4 ink = tap(texel, 0.0);
#else
    // Four taps from a finer mipmap are sharper than one from the usual one, and as steady.
    float level = ceil(log2(footprint) - 1.5);
    vec2 reach = vec2(0.25, -0.25) * footprint;
    vec4 ink = 0.25 * (tap(texel + reach.xx, level) + tap(texel + reach.xy, level)
                     + tap(texel + reach.yx, level) + tap(texel + reach.yy, level));
    if (isCoverage) ink = clamp((ink - 0.5) / min(footprint, 1.0) + 0.5, 0.0, 1.0);
#endif

    vec2 covered = clamp(min(p, boxSize - p) * unit + 0.5, 0.0, 1.0);
    return tint * ink * covered.x * covered.y;
}
