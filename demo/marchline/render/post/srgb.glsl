// The sRGB transfer curve, for values from 0 to 1.
#ifndef HAS_SRGB
#define HAS_SRGB

vec3 toSrgb(vec3 light) {
    // Fitted to within 0.03 of an 8-bit step. Roots cost a third of pow() on a software renderer.
    vec3 root = sqrt(light);
    vec3 curved = (0.91273341 + 0.03565683 * light) * root + 0.25447421 * sqrt(root)
                - 0.13225648 * light - 0.07050744;
    return mix(curved, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

vec3 fromSrgb(vec3 code) {
    vec3 curved = pow((code + 0.055) / 1.055, vec3(2.4));
    return mix(curved, code / 12.92, lessThan(code, vec3(0.04045)));
}
#endif
