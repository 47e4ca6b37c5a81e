// Interpolates the coarse light where that is enough, and masks the rest for the detail pass.
#include "lib/sky.glsl"
#include "gbuffer.glsl"

uniform float weight;

vec4 runPass(ivec2 pixel) {
    bool needsRays = classOf(pixel) > 0.0;
    gl_FragDepth = float(needsRays);
    vec4 light = textureLod(coarseLight, coarsePlace(pixel), 0.0);
    return needsRays ? vec4(0.0) : weight * withStars(light, cameraRay(vec2(pixel)));
}
