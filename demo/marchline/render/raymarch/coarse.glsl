// One ray, lit in full, through the middle of each block of 2x2 pixels. It fills the G-buffer.
#include "lib/radiance.glsl"
#include "gbuffer.glsl"

uniform sampler2D cones;  // of blocks twice as wide
uniform bool isExact;     // whether the detail pass will be

// From a hit to where the rays half a pixel to its right, and half a pixel above it, meet its plane.
mat2x3 acrossPlane(Hit hit) {
    vec3 along = hit.ray / min(dot(hit.ray, hit.normal), -0.05);
    float size = upscale * hit.size * dot(hit.ray, cameraForward);
    return size * mat2x3(cameraRight - along * dot(cameraRight, hit.normal),
                         cameraUp - along * dot(cameraUp, hit.normal));
}

vec4 paintAt(vec3 p, Hit hit) {
    Material m = materialAt(p, hit);
    return vec4(m.color + m.emission, m.roughness + m.metallic + m.transmission)
         + vec4(BENDS_NORMALS == 1 ? m.normal : vec3(0.0), 0.0);
}

// Whether the material differs between two opposite pixels of the block: by a painted line, say. It
// costs nothing where the material is the same everywhere.
bool isPatterned(Hit hit, mat2x3 across) {
    vec3 aside = across * vec2(1.0);
    return dot(abs(paintAt(hit.position + aside, hit) - paintAt(hit.position - aside, hit)), vec4(1.0)) > 0.1;
}

// Whether the surface leaves its plane at any of the block's pixels: a hole or a stud, say. The taps
// lie lower than where rays stop, so that they also feel a hole that is between two pixels.
bool isUneven(Hit hit, mat2x3 across) {
    vec3 lower = hit.position - hit.size * hit.normal;
    vec2 corner = vec2(1.0), range = vec2(HUGE, -HUGE);
    int taps = 0;
    do {
        float d = safeDistance(lower + across * corner);
        range = vec2(min(range.x, d), max(range.y, d));
        corner = vec2(-corner.y, corner.x);
    } while (++taps < 4);
    return range.y - range.x > (isExact ? 0.1 : 0.2) * hit.size || range.y > hit.size;
}

vec4 runPass(ivec2 cell) {
    vec2 start = texelFetch(cones, cell >> 1, 0).xy, middle = middleOf(cell, 2);
    if (start.x >= far) SKIP_PIXEL;
    seedRandom(cell, 0);
    vec3 ray = cameraRay(middle);
    March m = marchFrom(start.x);
    m.steps = start.y;
    Beam beam = Beam(radiusOf(2), start, NO_GAP, false);
    march(eye, ray, far, m, beam);
    Hit hit = hitOf(eye, ray, far, m);
    if (isExact) fieldSlope = 1.0;  // exact rays will borrow this shadow, so it takes no risks
    Visibility seen = visibilityAt(hit);

    bool sunward = hit.found && seen.farSun > -1.0 && dot(hit.normal, sun_direction) > 0.0;
    // On a surface seen edge on, whole shadows can fall between two blocks.
    bool edgeOn = dot(hit.normal, ray) > (isExact ? -0.15 : -0.06);
    mat2x3 across = acrossPlane(hit);
    bool fine = beam.grazed
        || (hit.found ? edgeOn || isPatterned(hit, across) || isUneven(hit, across) : HAS_SHARP_SKY);
    float flags = dot(vec3(hit.found, sunward, fine), vec3(SOLID, SUNWARD, FINE_DETAIL));
    secondResult = vec4(seen.farSun, depthCode(hit.t), flags, 0.0);
    thirdResult = vec4(beam.start, beam.gap);
    return radiance(hit, seen);
}
