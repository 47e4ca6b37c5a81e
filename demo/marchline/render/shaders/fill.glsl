// Spreads the scouts' light over the picture, and masks the pixels that the detail pass will draw.
#include "sky.glsl"
#include "notes.glsl"
#include "output.glsl"

uniform sampler2D scouts, sifted;
uniform vec4 scoutsExtent;
uniform vec2 scoutsTexel;

vec4 runPass(ivec2 pixel) {
    vec2 place = min((vec2(pixel - origin) + 0.5) * 0.5 * scoutsTexel, scoutsExtent.zw);
#if FINISHES && !STARS
    vec4 shown = textureLod(sifted, place, 0.0);
    gl_FragDepth = step(WANTED, shown.a);
    return dithered(shown.rgb, pixel);
#else
    bool detailed = texelFetch(sifted, (pixel - origin) >> 1, 0).a > WANTED;
    gl_FragDepth = float(detailed);
    vec4 light = textureLod(scouts, place, 0.0);
#if STARS
    if (light.a == 0.0) light.rgb += exposure * starsAlong(normalize(rayThrough(vec2(pixel))));
#endif
    return detailed ? vec4(0.0) : written(light, pixel);
#endif
}
