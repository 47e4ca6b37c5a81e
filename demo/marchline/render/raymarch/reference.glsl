// Each pixel's ray is marched from the eye and lit in full. The fast passes are tested against it.
#include "lib/radiance.glsl"

uniform float weight;

vec4 runPass(ivec2 pixel) {
    seedRandom(pixel, 0);
    Hit hit = trace(cameraRay(vec2(pixel)), nearPlane());
    return weight * withStars(radiance(hit, visibilityAt(hit)), hit.ray);
}
