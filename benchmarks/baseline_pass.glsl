// baseline.glsl's picture as one of the engine's passes.
uniform vec2 resolution, jitter;
uniform vec3 eye, target;

vec4 runPass(ivec2 pixel) {
    return onePass(vec2(pixel) + 0.5 + jitter, resolution, eye, target);
}
