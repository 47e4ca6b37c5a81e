// The functions of GLSL ES 3.00 that GLSL 330 lacks, from the formulas in its specification.
uint webgl_join(uvec2 halves) { return (halves.x & 0xffffu) | (halves.y << 16); }
uvec2 webgl_split(uint word) { return uvec2(word & 0xffffu, word >> 16); }

uint webgl_packUnorm2x16(vec2 v) { return webgl_join(uvec2(round(clamp(v, 0.0, 1.0) * 65535.0))); }
vec2 webgl_unpackUnorm2x16(uint word) { return vec2(webgl_split(word)) / 65535.0; }

uint webgl_packSnorm2x16(vec2 v) {
    return webgl_join(uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0))));
}

vec2 webgl_unpackSnorm2x16(uint word) {
    ivec2 signExtended = ivec2(webgl_split(word) << 16) >> 16;
    return clamp(vec2(signExtended) / 32767.0, -1.0, 1.0);
}

// A half has 5 bits of exponent, biased by 112 less than a float's, and 13 fewer of fraction.
uint webgl_toHalf(float value) {
    uint bits = floatBitsToUint(value), size = bits & 0x7fffffffu;
    uint rounded = (size - (112u << 23) + 0xfffu + ((size >> 13) & 1u)) >> 13;  // ties to even
    uint magnitude = size > 0x7f800000u ? 0x7e00u
                   : size < (113u << 23) ? uint(roundEven(abs(value) * 16777216.0))
                   : min(rounded, 0x7c00u);
    return ((bits >> 16) & 0x8000u) | magnitude;
}

float webgl_fromHalf(uint bits) {
    uint size = bits & 0x7fffu;
    uint magnitude = size < 0x400u ? floatBitsToUint(float(size) / 16777216.0)
                   : (size << 13) + ((size < 0x7c00u ? 112u : 224u) << 23);
    return uintBitsToFloat(((bits & 0x8000u) << 16) | magnitude);
}

uint webgl_packHalf2x16(vec2 v) { return webgl_join(uvec2(webgl_toHalf(v.x), webgl_toHalf(v.y))); }

vec2 webgl_unpackHalf2x16(uint word) {
    return vec2(webgl_fromHalf(word & 0xffffu), webgl_fromHalf(word >> 16));
}
