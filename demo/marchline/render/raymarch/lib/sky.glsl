// What is behind everything, and the air in between.
#include "../../../glsl/settings/look.glsl"
#include "camera.glsl"

uniform float fogHasColor;
#if SKY_IMAGE
uniform float skyImageShare;  // below 1 during a morph
uniform vec4 skyBlend;        // in a morph of two images: light to add, and the image's share
uniform vec2 skyTurn;         // the cosine and sine of its rotation
uniform sampler2D skyLight;   // smaller, and without the bright spots that have become lamps
uniform sampler2D skyAmbient;  // that, as a matte surface gathers it
#endif
#if BACKDROP
#include "../../post/srgb.glsl"
uniform sampler2D backdrop, nextBackdrop;  // a morph can have two
uniform float backdropShare;               // of the last one; below 1 during a morph
#endif

// The bounds also stop NaN, which would spread through filters.
vec3 exposed(vec3 light) {
    return clamp(exposure * light, 0.0, 1000.0);
}

vec3 skyGradient(float height) {
    float rise = abs(height) / (abs(height) / 1.3 + 0.3 / 1.3);
    return sky_horizon + rise * ((height > 0.0 ? sky_zenith : sky_ground) - sky_horizon);
}

#if SKY_IMAGE
// An equirectangular image, whose middle is towards -z, blurred over about an angle.
vec3 panorama(sampler2D image, vec3 ray, float blur) {
    vec2 level = mat2(skyTurn, -skyTurn.y, skyTurn.x) * ray.xz;
    float rows = float(textureSize(image, 0).y), lod = log2(max(blur * rows / 3.14159265, 1.0));
    float edge = min(0.5 * exp2(ceil(lod)) / rows, 0.5);  // the image wraps, but not over the poles
    vec2 uv = 0.5 + vec2(0.5 * atan(level.x, 1e-20 - level.y), atan(ray.y, length(level))) / 3.14159265;
    vec3 light = textureLod(image, vec2(uv.x, clamp(uv.y, edge, 1.0 - edge)), lod).rgb;
    return sky_intensity * (skyBlend.rgb + skyBlend.a * light);
}
#endif

// As a light, and so without the sun: what a surface reflects, blurred over about an angle.
vec3 skyReflected(vec3 ray, float blur) {
#if SKY_IMAGE
    return mix(skyGradient(ray.y), panorama(skyLight, ray, blur), skyImageShare);
#else
    return skyGradient(ray.y);
#endif
}

// What a ray sees. Once it has been scattered, `blur` is above 0.
vec3 skyAlong(vec3 ray, float blur) {
    float towards = dot(ray, sun_direction);
    vec3 sky = skyGradient(ray.y) + sky_halo * (0.01 + 0.01 * towards) / (1.02 - towards) * sun_color;
#if SKY_IMAGE
    vec3 image = blur > 0.0 ? panorama(skyLight, ray, blur) : panorama(sky_image, ray, footprint);
    sky = mix(sky, image, skyImageShare);
#endif
    return sky;
}

#if BACKDROP
// A lens bends rays past the frame's edge, where the far side of the picture must not show.
vec3 backdropAlong(sampler2D picture, vec3 ray) {
    vec2 uv = 0.5 + 0.5 * vec2(dot(ray, cameraRight), dot(ray, cameraUp)) / (dot(ray, cameraForward) * halfFrame);
    vec2 edge = 0.5 / vec2(textureSize(picture, 0));
    return fromSrgb(clamp(textureLod(picture, clamp(uv, edge, 1.0 - edge), 0.0).rgb, 0.0, 1.0));
}
#endif

// What a ray from the camera sees.
vec3 backgroundAlong(vec3 ray) {
#if BACKDROP == 2
    return mix(backdropAlong(backdrop, ray), backdropAlong(nextBackdrop, ray), backdropShare);
#elif BACKDROP
    return mix(skyAlong(ray, 0.0), backdropAlong(backdrop, ray), backdropShare);
#else
    return skyAlong(ray, 0.0);
#endif
}

// The light that is assumed to arrive from all round a surface. An image of the sky stands in for
// it, to the extent that no rays are sent to find that.
vec3 ambientLight(vec3 normal, float untraced) {
    vec3 ambient = ambient_intensity * mix(ambient_ground, ambient_color, 0.5 + 0.5 * normal.y);
#if SKY_IMAGE
    ambient += untraced * skyImageShare * panorama(skyAmbient, normal, 0.0);
#endif
    return ambient;
}

// rgb: the light that the air and the sky add to a surface t along a ray; a: the share of the
// surface's own light that arrives. Surfaces fade into the sky before `far`.
vec4 airBefore(vec3 sky, float t) {
    float fade = clamp(2.0 * t / far - 1.0, 0.0, 1.0);
    fade *= fade * (3.0 - 2.0 * fade);
    vec4 air = vec4(sky * fade, 1.0 - fade);
#if FOG
    air = mix(vec4(mix(sky, fog_color, fogHasColor), 0.0), air, exp(-fog_density * t));
#endif
    return air;
}

const vec4 CLEAR = vec4(0.0, 0.0, 0.0, 1.0);

// The light that gets through one medium and then another, each given as airBefore() gives it.
vec4 over(vec4 nearer, vec4 further) {
    return vec4(nearer.rgb + nearer.a * further.rgb, nearer.a * further.a);
}

// At most one star in each cell of a grid on a cube. None is drawn narrower than a pixel, and
// widening one dims it, so the sky has the same brightness at any size.
vec3 starsAlong(vec3 ray) {
#if STARS
    vec3 scaled = 40.0 * ray / max(abs(ray.x), max(abs(ray.y), abs(ray.z)));
    vec3 cell = floor(scaled * 0.99999);
    uvec3 bits = uvec3(ivec3(cell) + 64);
    uint seed = bits.x * 0x9E3779B1u ^ bits.y * 0x85EBCA77u ^ bits.z * 0xC2B2AE3Du;
    seed = (seed ^ seed >> 15) * 0x2C1B3C6Du;
    vec4 chance = vec4(uvec4(seed ^ seed >> 13) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    vec3 star = mix(cell + 0.3 + 0.4 * chance.xyz, scaled, step(39.999, abs(scaled)));
    float width = max(0.0012, 2.4 * upscale * footprint);
    float spot = max(1.0 - distance(normalize(star), ray) / width, 0.0);
    float bright = chance.w * chance.w * chance.w;
    bright *= bright * bright * 1.2e-5 / (width * width) * exp(-fog_density * fogHasColor * far);
    return sky_stars * bright * spot * spot * mix(vec3(1.0, 0.8, 0.6), vec3(0.6, 0.8, 1.0), chance.x);
#else
    return vec3(0.0);
#endif
}

// The share of starlight that gets through the media along the camera's ray.
float starlight = 1.0;

// Stars are too fine for the coarse pass, so they are added to a pixel's radiance at full resolution.
vec4 withStars(vec4 light, vec3 ray) {
    return STARS == 0 || light.a > 0.0 ? light : vec4(light.rgb + exposed(starlight * starsAlong(ray)), 0.0);
}
