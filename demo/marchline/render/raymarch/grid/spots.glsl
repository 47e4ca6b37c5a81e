// Covers the bright places that the pilot paths found with SPOTS spheres, one a texel, of equal light.
// The texel after them holds the share of paths to aim at those: none where the light is even. It also
// holds the pilots' mean light.
#include "../lib/camera.glsl"

uniform sampler2D gathered;
uniform vec2 gatheredSize;

vec4 runPass(ivec2 texel) {
    int count = int(gatheredSize.x);
    vec3 sums = vec3(0.0);  // of the light, the paths and the light's square
    for (int i = 0; i < count; i++) {
        sums += vec3(texelFetch(gathered, ivec2(i, 1), 0).xy, texelFetch(gathered, ivec2(i, 0), 0).w);
    }
    float unevenness = sums.z * sums.y / max(sums.x * sums.x, 1e-30);
    if (texel.x == SPOTS) return vec4(0.5 * smoothstep(1.5, 5.0, unevenness), sums.x / sums.y, 0.0, 0.0);

    vec3 centre = vec3(0.0);
    float left = (float(texel.x) + 0.5) / float(SPOTS) * sums.z;
    for (int i = 0; i < count; i++) {
        vec4 place = texelFetch(gathered, ivec2(i, 0), 0);
        if (left > 0.0) centre = place.xyz;
        left -= place.w;
    }
    // Bisect for a radius that holds a few spheres' light, so that together they leave no gaps.
    float radius = 0.25 * targetDistance;
    for (float factor = 4.0; factor > 1.1; factor = sqrt(factor)) {
        float held = 0.0;
        for (int i = 0; i < count; i++) {
            vec4 place = texelFetch(gathered, ivec2(i, 0), 0);
            if (distance(place.xyz, centre) < radius) held += place.w;
        }
        radius *= held < 2.0 / float(SPOTS) * sums.z ? factor : 1.0 / factor;
    }
    // Then fit the sphere to what is in it. Paths stop short of a lamp, and a few may miss part of it.
    vec4 sum = vec4(0.0);
    float squares = 0.0, found = 0.0;
    for (int i = 0; i < count; i++) {
        vec4 place = texelFetch(gathered, ivec2(i, 0), 0) - vec4(centre, 0.0);
        if (place.w == 0.0 || length(place.xyz) > max(1.2 * radius, 0.06 * targetDistance)) continue;
        sum += place.w * vec4(place.xyz, 1.0);
        squares += place.w * dot(place.xyz, place.xyz);
        found++;
    }
    vec3 shift = sum.xyz / max(sum.w, 1e-30);
    float spread = sqrt(max(squares / max(sum.w, 1e-30) - dot(shift, shift), 0.0));
    return vec4(centre + shift, 1.4 * spread + (2.0 * footprint + 0.04 / max(found, 1.0)) * targetDistance);
}
