// In a window, blends the grid's denoised light with the last frame's on the same surface. The second
// result is the guide, for the next frame. Nothing is kept over a cut or a seek.
#include "lookup.glsl"
#include "sequence.glsl"

uniform sampler2D fresh, guides, rays, pastLight, pastGuides;
uniform vec2 pastLightTexel;

const float MOST_FRAMES = 12.0;

vec4 runPass(ivec2 cell) {
    vec4 light = texelFetch(fresh, cell, 0), was = texelFetch(pastCamera, ivec2(4, 0), 0);
    secondResult = texelFetch(guides, cell, 0);
    Guide own = unpackGuide(secondResult);
    float size = upscale * length(texelFetch(rays, cell, 0).xyz);
    vec3 pastEye = texelFetch(pastCamera, ivec2(0), 0).xyz;
    mat3 view = mat3(texelFetch(pastCamera, ivec2(1, 0), 0).xyz, texelFetch(pastCamera, ivec2(2, 0), 0).xyz,
                     texelFetch(pastCamera, ivec2(3, 0), 0).xyz);
    // What a mirror shows moves as if it lay straight ahead, at the path's whole length.
    vec3 seen = view * (eye + cameraRay(middleOf(cell, GRID_BLOCK)) * size / (upscale * footprint) - pastEye);
    vec2 gridSize = ceil(was.xy / float(GRID_BLOCK));
    vec2 place = (0.5 + 0.5 * seen.xy / max(seen.z, 1e-20)) * was.xy / float(GRID_BLOCK) - 0.5;
    bool isKnown = followsLastFrame() && place == clamp(place, vec2(-1.0), gridSize);

    vec4 past = vec4(0.0);
    float total = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec3 tap = gridCell(place, corner, gridSize, pastLightTexel);
        Guide guide = unpackGuide(textureLod(pastGuides, tap.xy, 0.0));
        float weight = tap.z * (IS_MEDIUM == 1
            ? depthSimilarity(distance(own.position, pastEye), distance(guide.position, pastEye))
            : similarity(guide, own.position, own.normal, size));
        past += weight * textureLod(pastLight, tap.xy, 0.0);
        total += weight;
    }
    past /= max(total, 1e-20);
    float trust = isKnown ? min(4.0 * total, 1.0) : 0.0;
#if IS_MEDIUM
    // Media do not move with the surface behind them, so they are remembered only briefly.
    past.rgb = clamp(past.rgb, 0.6 * light.rgb, 1.6 * light.rgb);
    return trust > 0.0 ? mix(light, past, 0.6 * trust) : light;
#else
    // Alpha counts the frames. The past may differ only by what noise explains, so a flash is on time.
    float frames = min(trust * past.a, MOST_FRAMES * min(2.0 * own.roughness, 1.0));
    vec3 hue = light.rgb + past.rgb, noise = 12.0 * sqrt(light.a) * hue / (hue.r + hue.g + hue.b + 1e-20);
    vec3 kept = clamp(past.rgb, 0.8 * light.rgb - noise, 1.3 * light.rgb + noise);
    return frames > 0.0 ? vec4(mix(kept, light.rgb, 1.0 / (frames + 1.0)), frames + 1.0) : vec4(light.rgb, 1.0);
#endif
}
