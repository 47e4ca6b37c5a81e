// Interpolates the coarse light where that is enough, and masks the rest for the detail pass.
#include "lib/sky.glsl"
#include "grid/lookup.glsl"
#include "gbuffer.glsl"

uniform float weight;

vec4 runPass(ivec2 pixel) {
    bool needsRays = blockOf(pixel).a > 0.0;
    gl_FragDepth = float(needsRays);
    vec4 light = textureLod(coarseLight, coarsePlace(pixel), 0.0);
    vec3 ray = cameraRay(vec2(pixel));
#if MEDIA && STARS
    starlight = mediumFromGrid(eye + ray * far).a;
#endif
    return needsRays ? vec4(0.0) : weight * withStars(light, ray);
}
