// Reads the part of a buffer that is in use, bilinearly, with uv from 0 to 1 across that part. Its
// extent is, in texture coordinates, the far corner of that part and the centre of its last texel.
vec4 readBuffer(sampler2D texels, vec4 extent, vec2 uv) {
    return textureLod(texels, min(uv * extent.xy, extent.zw), 0.0);
}

// A buffer's alpha as a distance, in units of the camera's distance to its target.
float depthOf(vec4 texel) {
    return 1.0 / max(texel.a, 1e-4);
}

// As readBuffer, but sharper: Catmull-Rom over a part `size` texels across. Each middle pair of
// texels is one bilinear read, and the four corners are too faint to matter.
vec4 readSharply(sampler2D texels, vec4 extent, vec2 size, vec2 uv) {
    vec2 centre = floor(uv * size - 0.5) + 0.5, f = uv * size - centre, g = 1.0 - f;
    vec2 below = -0.5 * f * g * g, above = -0.5 * g * f * f, inner = 1.0 - below - above;
    vec2 middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size;
    vec2 low = (centre - 1.0) / size, high = (centre + 2.0) / size;
    vec4 w = vec4(below.x, above.x, below.y, above.y) * inner.yyxx;
    vec4 sum = inner.x * inner.y * readBuffer(texels, extent, middle)
             + w.x * readBuffer(texels, extent, vec2(low.x, middle.y))
             + w.y * readBuffer(texels, extent, vec2(high.x, middle.y))
             + w.z * readBuffer(texels, extent, vec2(middle.x, low.y))
             + w.w * readBuffer(texels, extent, vec2(middle.x, high.y));
    return max(sum / (inner.x * inner.y + dot(w, vec4(1.0))), 0.0);
}
