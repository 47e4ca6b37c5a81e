// The sRGB transfer curve, for values from 0 to 1.

vec3 toSrgb(vec3 light) {
    vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

vec3 fromSrgb(vec3 code) {
    vec3 curved = pow((code + 0.055) / 1.055, vec3(2.4));
    return mix(curved, code / 12.92, lessThan(code, vec3(0.04045)));
}
