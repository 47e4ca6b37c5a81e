// Colours from numbers. Every colour is linear, as a Material's is.

// Runs from `low` at 0 through `middle` at 0.5 to `high` at 1, and stays there beyond.
vec3 ramp(float x, vec3 low, vec3 middle, vec3 high) {
    return mix(mix(low, middle, smoothstep(0.0, 0.5, x)), high, smoothstep(0.5, 1.0, x));
}

// A palette that repeats at every whole x: each channel is a cosine with its own phase, in turns.
vec3 cosinePalette(float x, vec3 mean, vec3 swing, vec3 phase) {
    return mean + swing * cos(radians(360.0) * (x - phase));
}

// The hues: red at 0, green at 1/3, blue at 2/3 and red again at 1.
vec3 rainbow(float x) {
    return cosinePalette(x, vec3(0.5), vec3(0.5), vec3(0.0, 1.0, 2.0) / 3.0);
}

// The linear colour for one written as on the web, as in hexColor(0xff8800).
vec3 hexColor(int rgb) {
    vec3 coded = vec3((ivec3(rgb) >> ivec3(16, 8, 0)) & 255) / 255.0;
    return mix(coded / 12.92, pow((coded + 0.055) / 1.055, vec3(2.4)), step(0.04045, coded));
}

// Squares of 0 and 1, one unit wide, averaged over `footprint` so that far ones do not shimmer.
float checker(vec2 p, float footprint) {
    // A square wave's mean over an interval is the rise of its integral, a triangle wave.
    float width = max(footprint, 1e-3);
    vec2 from = abs(mod(p - 0.5 * width, 2.0) - 1.0), to = abs(mod(p + 0.5 * width, 2.0) - 1.0);
    vec2 wave = (to - from) / width;
    return 0.5 - 0.5 * wave.x * wave.y;
}
