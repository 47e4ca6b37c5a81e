// The light that a surface sends back along a ray, apart from what further rays will find.
#include "contact.glsl"
#include "lights.glsl"
#include "scatter.glsl"
#include "sky.glsl"
#include "../grid/lookup.glsl"

// Its own light, the sun's and the lamps', and the ambient light that stands in for the rest.
vec3 shade(Material m, Hit hit, Path path, float sunlight, float ambientShare) {
    float untraced = BOUNCES == 1 ? 1.0 - bounceShare : 1.0;
    vec3 ambient = ambientLight(m.normal, untraced);
    vec3 sky = untraced * skyReflected(reflect(hit.ray, m.normal), 2.0 * m.roughness * m.roughness);
    float skyShare = (1.0 - m.transmission) * (BOUNCES == 1 ? 1.0 : 1.0 - mirroredShare(m, path));
    vec3 indirect = diffuseAlbedo(m) * ambient
                  + skyShare * fresnel(m, dot(m.normal, hit.ray)) * mix(sky, ambient, m.roughness);
    // Some direct light is lost in creases too, which keeps their shape readable in full sun.
    vec3 direct = (0.6 + 0.4 * ambientShare) * directLight(m, hit, sunlight);
    return m.emission + (hit.found ? ambientShare * indirect + direct : vec3(0.0));
}

// The bounced light that it scatters, from the light grid. `place` is the camera ray's in that.
vec3 shadeFromGrid(Material m, Hit hit, Path path, vec2 place, bool isFirst) {
    Lobes lobes = lobesOf(m, path, m.normal);
    vec3 light = vec3(0.0);
#if BOUNCES
    if (isFirst) {
        light = lobes.diffuse * contactVisibility(hit) * diffuseFromGrid(place, hit.position, hit.normal, hit.size);
    }
#endif
#if GLOSSY
    vec3 weight = float(isRough(m)) * (lobes.reflection + lobes.refraction) + float(!isFirst) * lobes.diffuse;
    light += weight * specularFromGrid(place, hit.position, hit.normal, hit.size);
#endif
    return light;
}
