// Grades the finished picture with a colour table from a .cube file.
uniform float strength = 1.0;  // [0, 1] How much of the table's change is made.

#pragma display

uniform sampler3D table;
uniform sampler2D curves;  // one row, which each channel goes through before the table
uniform vec3 curvesLow, curvesHigh, tableLow, tableHigh;  // the inputs that their ends stand for

// Where an input lies in a texture whose first and last texels stand for `low` and `high`.
vec3 place(vec3 value, vec3 low, vec3 high, int texels) {
    vec3 share = clamp((value - low) / (high - low), 0.0, 1.0);
    return (0.5 + share * float(texels - 1)) / float(texels);
}

float curve(float at, int channel) {
    return textureLod(curves, vec2(at, 0.5), 0.0)[channel];
}

vec3 post(vec2 uv) {
    vec3 code = toSrgb(clamp(picture(uv), 0.0, 1.0));
    vec3 at = place(code, curvesLow, curvesHigh, textureSize(curves, 0).x);
    vec3 shaped = vec3(curve(at.r, 0), curve(at.g, 1), curve(at.b, 2));
    at = place(shaped, tableLow, tableHigh, textureSize(table, 0).x);
    return fromSrgb(clamp(mix(code, textureLod(table, at, 0.0).rgb, strength), 0.0, 1.0));
}
