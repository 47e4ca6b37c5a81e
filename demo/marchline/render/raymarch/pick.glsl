// The point that is seen at a place in the picture, and 1 + its layer; or 0 for none.
#include "lib/trace.glsl"

uniform vec2 pointer;  // from 0 to 1

vec4 runPass(ivec2 pixel) {
    Hit hit = trace(cameraRay(pointer * pictureSize - 0.5), nearPlane());
    float layer = fieldSurface(hit.position, plainMaterial(hit.normal, -hit.ray, hit.size)).layer;
    return vec4(hit.position, hit.found ? 1.0 + layer : 0.0);
}
