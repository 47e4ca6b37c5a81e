// Reads the part of a buffer that is in use, bilinearly, with uv from 0 to 1 across that part.
vec4 readBuffer(sampler2D texels, vec4 extent, vec2 uv) {
    return textureLod(texels, min(uv * extent.xy, extent.zw), 0.0);
}

// A buffer's alpha as a distance, in units of the camera's distance to its target.
float depthOf(vec4 texel) {
    return 1.0 / max(texel.a, 1e-4);
}
