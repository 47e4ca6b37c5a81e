// Images on surfaces. `pixel` is a pixel's width in the units of uv or p: pass m.pixel, scaled as
// they are. It chooses the mipmap, which texture() cannot do on a raymarched surface.

// The image at uv, where (0, 0) is its bottom left corner and (1, 1) its top right.
vec4 sampleImage(sampler2D image, vec2 uv, float pixel) {
    vec2 texels = pixel * vec2(textureSize(image, 0));
    return textureLod(image, uv, log2(max(max(texels.x, texels.y), 1e-6)));
}

// How much a surface faces each axis. The three shares add up to 1.
vec3 triplanarShares(vec3 normal) {
    vec3 squares = normal * normal, shares = squares * squares * squares;
    return shares / max(shares.x + shares.y + shares.z, 1e-20);
}

// The image projected along each axis, one copy a unit, upright and unmirrored on all four sides.
vec4 triplanar(sampler2D image, vec3 p, vec3 normal, float pixel) {
    vec3 shares = triplanarShares(normal), side = 2.0 * step(0.0, normal) - 1.0;
    return shares.x * sampleImage(image, vec2(-side.x * p.z, p.y), pixel)
         + shares.y * sampleImage(image, vec2(p.x, -side.y * p.z), pixel)
         + shares.z * sampleImage(image, vec2(side.z * p.x, p.y), pixel);
}

// How fast the image's red channel rises along u and v.
vec2 imageSlope(sampler2D heights, vec2 uv, float pixel) {
    // Over less than a texel to each side, linear filtering would show as facets.
    vec2 reach = max(1.0 / vec2(textureSize(heights, 0)), pixel);
    vec2 u = vec2(reach.x, 0.0), v = vec2(0.0, reach.y);
    vec2 ahead = vec2(sampleImage(heights, uv + u, pixel).r, sampleImage(heights, uv + v, pixel).r);
    vec2 behind = vec2(sampleImage(heights, uv - u, pixel).r, sampleImage(heights, uv - v, pixel).r);
    return (ahead - behind) / (2.0 * reach);
}

// The normal of a surface that is raised by a height with this gradient.
vec3 bump(vec3 normal, vec3 gradient) {
    return normalize(normal - (gradient - dot(gradient, normal) * normal));
}

// The normal under a height map that is laid as triplanar() lays it. White is `height` above black.
vec3 triplanarBump(sampler2D heights, vec3 p, vec3 normal, float pixel, float height) {
    vec3 shares = triplanarShares(normal), side = 2.0 * step(0.0, normal) - 1.0;
    vec2 x = shares.x * imageSlope(heights, vec2(-side.x * p.z, p.y), pixel);
    vec2 y = shares.y * imageSlope(heights, vec2(p.x, -side.y * p.z), pixel);
    vec2 z = shares.z * imageSlope(heights, vec2(side.z * p.x, p.y), pixel);
    return bump(normal, height * vec3(y.x + side.z * z.x, x.y + z.y, -side.x * x.x - side.y * y.y));
}
