// Spreads the scouts' light over the picture, and masks the pixels that the detail pass will draw.
#include "sky.glsl"
#include "output.glsl"

uniform sampler2D scouts, sifted;
uniform vec4 scoutsExtent;
uniform vec2 scoutsTexel;

vec4 runPass(ivec2 pixel) {
    bool detailed = texelFetch(sifted, (pixel - origin) >> 1, 0).x < MISS;
    gl_FragDepth = float(detailed);
    vec2 place = (vec2(pixel - origin) + 0.5) * 0.5 * scoutsTexel;
    vec4 light = textureLod(scouts, min(place, scoutsExtent.zw), 0.0);
#if STARS
    if (light.a == 0.0) light.rgb += exposure * starsAlong(normalize(rayThrough(vec2(pixel))));
#endif
    return detailed ? vec4(0.0) : written(light, pixel);
}
