// Blurs each pixel over its circle of confusion. With one sample this stands in for the lens; with
// more it only fills the gaps between them.
#include "picture.glsl"

uniform float blur;           // the circle's radius at infinity, as a share of the picture's height
uniform float inverseFocus;    // the inverse depth of the plane in focus
uniform float halfHeight;     // of the picture, one unit away

const int TAPS = 20;

float confusion(float inverseDepth, float slant) {
    return blur * min(abs(inverseDepth * slant / inverseFocus - 1.0), 2.0);
}

// At an offset in picture heights. It is not filtered, since that would blend depths.
vec4 texelAt(ivec2 pixel, vec2 offset) {
    vec2 place = vec2(pixel) + 0.5 + offset * pictureSize.y;
    return texelFetch(source, ivec2(clamp(place, vec2(0.0), pictureSize - 0.5)), 0);
}

vec4 runPass(ivec2 pixel) {
    vec2 uv = (vec2(pixel) + 0.5) / pictureSize;
    // Depth is measured along the ray, but what is in focus is a plane.
    float slant = length(vec3((2.0 * uv - 1.0) * vec2(aspect, 1.0) * halfHeight, 1.0));
    vec4 centre = texelFetch(source, pixel, 0), sum = vec4(centre.rgb, 1.0);
    float own = confusion(centre.a, slant), reach = max(own, 0.5 * blur);
    vec2 direction = vec2(1.0, 0.0);
    for (int i = 0; i < TAPS; i++) {
        float away = reach * sqrt((float(i) + 0.5) / float(TAPS));
        direction = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * direction;  // the golden angle
#if HAS_MIXED_DEPTHS
        // Samples blend the depths on an edge, so a sharp one would seem out of focus. Look past it.
        vec4 tap = readBuffer(source, sourceExtent, uv + away * direction / vec2(aspect, 1.0));
        vec4 past = texelAt(pixel, (away + 2.0 / pictureSize.y) * direction);
#else
        vec4 tap = texelAt(pixel, away * direction), past = tap;
#endif
        float radius = min(confusion(tap.a, slant), confusion(past.a, slant));
        // What is behind cannot spread over what is in front of it.
        if (tap.a < centre.a) radius = min(radius, own);
        sum += vec4(tap.rgb, 1.0) * clamp(2.0 * radius / away - 1.0, 0.0, 1.0);
    }
    return vec4(sum.rgb / sum.a, centre.a);
}
