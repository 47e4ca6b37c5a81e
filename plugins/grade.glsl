// Colour grading. The defaults add a little contrast and colour.
uniform float exposure = 0.0;              // [-4, 4] In stops.
uniform float contrast = 1.1;              // [0.5, 2] About middle grey; 1 changes nothing.
uniform float saturation = 1.1;            // [0, 2] 0 is black and white; 1 changes nothing.
uniform float temperature = 0.0;           // [-1, 1] From cold to warm.
uniform float hue = 0.0;                   // [-180, 180] Turns red towards green, in degrees.
uniform vec3 tint = vec3(1.0);             // Multiplies everything.
uniform vec3 shadow_tint = vec3(1.0);      // Colours the dark parts, keeping their brightness.
uniform vec3 highlight_tint = vec3(1.0);   // Colours the bright parts, keeping their brightness.
uniform vec3 lift = vec3(0.0);             // [color] What black becomes.

const float GREY = 0.18;

float luminance(vec3 color) { return max(dot(color, vec3(0.2126, 0.7152, 0.0722)), 1e-6); }

vec3 hueOnly(vec3 color) { return color / luminance(color); }

// Rotates about the axis of the greys.
vec3 turnHue(vec3 color, float angle) {
    const vec3 axis = vec3(0.57735027);
    return mix(axis * dot(axis, color), color, cos(angle)) + cross(axis, color) * sin(angle);
}

vec3 post(vec2 uv) {
    vec3 balance = hueOnly(exp2(temperature * vec3(0.5, 0.0, -0.7)));
    vec3 color = max(turnHue(picture(uv), radians(hue)), 0.0) * exp2(exposure) * balance;
    float brightness = luminance(color);
    color = max(mix(vec3(brightness), color, saturation), 0.0);
    color *= pow(brightness / GREY, max(contrast, 0.0) - 1.0);
    color *= mix(hueOnly(shadow_tint), hueOnly(highlight_tint), brightness / (brightness + GREY));
    return color * tint + lift;
}
