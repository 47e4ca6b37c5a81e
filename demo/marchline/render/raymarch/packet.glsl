// The detail pass for four samples at once. They march as a packet, and share the far part of the
// way to the sun. Whatever varies within a pixel, each finds out for itself.
#include "lib/radiance.glsl"
#include "lib/packet.glsl"
#include "neighbours.glsl"

uniform vec2 packetCorner;  // from the pixel's centre to the first ray; the rest are quarter turns on
uniform float weight;

const float ALIKE = 2.0;       // in half pixels: hits this close in depth share a far shadow ray
const float NEGLIGIBLE = 0.3;  // of one sample in full sun: too little at stake for a further ray

mat4x3 raysOf(ivec2 pixel) {
    mat4x3 rays;
    vec2 offset = packetCorner;
    for (int k = 0; k < 4; k++) {
        rays[k] = cameraRay(vec2(pixel) + offset - jitter);
        offset = vec2(-offset.y, offset.x);
    }
    return rays;
}

Hit hitAt(vec3 ray, float t, vec3 normal) {
    return Hit(t < far, ray, eye + ray * t, normal, t, footprint * t, 0.0, 0.0);
}

// Replaces the far sun visibility of the hits that have light at stake. One ray serves all those at
// about the same depth, from their weighted middle.
vec4 farShadows(Packet packet, mat4x3 normals, vec4 stakes, vec4 visibility) {
    int rays = 0;
    do {
        float t = packet.t[stakes.x > 0.0 ? 0 : stakes.y > 0.0 ? 1 : stakes.z > 0.0 ? 2 : 3];
        bvec4 served = lessThan(abs(packet.t - t), ALIKE * footprint * t * sign(stakes));
        vec4 weights = mix(vec4(0.0), stakes, served);
        stakes -= weights;
        float stake = dot(weights, vec4(1.0));
        weights /= stake + 1e-20;
        Hit middle = hitAt(packet.rays * (weights * packet.t) / t, t, normals * weights);
        float reach = stake > 0.0 ? shadows_reach : 0.0;
        float found = shadowRay(lifted(middle), sun_direction, middle.size,
                                nearFieldOf(middle), reach, shadows_softness).x;
        visibility = mix(visibility, vec4(found), served);
    } while (dot(stakes, vec4(1.0)) > NEGLIGIBLE && ++rays < 4);
    return visibility;
}

vec4 runPass(ivec2 pixel) {
    Neighbours near = neighboursOf(pixel);
    if (near.blockClass == 0.0) SKIP_PIXEL;
    seedRandom(pixel, 0);
    Packet packet = marchPacket(raysOf(pixel), 4.0 * length(packetCorner), near.start.x, near.start.zw);

    mat4x3 normals = packet.rays;
    vec4 glow = vec4(0.0), ambient = vec4(0.0), nearSun = vec4(0.0), farSun = vec4(0.0), stakes = vec4(0.0);
    int k = 0;
    do {
        Hit hit = hitOf(packet, k);
        float borrowed;
        bool trusted = borrowSun(near, hit, borrowed);
        float reach = trusted && borrowed < UMBRA ? 0.0 : nearFieldOf(hit);
        Visibility seen = visibilityAt(hit, reach);
        bool settled = trusted || reach == shadows_reach || seen.sun < UMBRA || !hit.found;
        setColumn(normals, k, hit.found ? hit.normal : -hit.ray);
        packet.t[k] = hit.t;
        glow[k] = hit.glow;
        ambient[k] = seen.ambient;
        nearSun[k] = seen.sun;
        farSun[k] = reach < shadows_reach ? borrowed : 1.0;
        stakes[k] = settled ? 0.0 : max(seen.sun * dot(hit.normal, sun_direction), 0.0);
    } while (++k < 4);
    vec4 sun = SUN * SHADOWS == 1 ? min(nearSun, farShadows(packet, normals, stakes, farSun)) : nearSun;

    vec4 sum = vec4(0.0);
    k = 0;
    do {
        Hit hit = hitAt(column(packet.rays, k), packet.t[k], column(normals, k));
        hit.steps = near.start.y + packet.steps[k];
        hit.glow = glow[k];
        sum += withStars(radiance(hit, Visibility(sun[k], farSun[k], ambient[k])), hit.ray);
    } while (++k < 4);
    return 0.25 * weight * sum;
}
