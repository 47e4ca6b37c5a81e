// One ray, lit in full, through the middle of each block of 2x2 pixels.
// The result is linear light and nearness. The second note is where the block's own rays can start.
#include "shading.glsl"
#include "notes.glsl"

uniform sampler2D cones;  // of blocks twice as wide
uniform bool careful;

vec4 paintOf(Material m) {
    return vec4(m.color + m.emission, m.roughness + m.metallic);
}

// Whether the material changes abruptly between two opposite pixels of the block: a painted line,
// say. It costs nothing where the material is the same everywhere.
bool isPatterned(vec2 middle, vec3 p, vec3 normal, float size) {
    vec4 bend = -2.0 * paintOf(materialAt(p, normal, size));
    for (float side = -0.5; side < 1.0; side++) {
        vec3 ray = rayThrough(middle + side);
        vec3 onPlane = eye + ray * dot(p - eye, normal) / dot(ray, normal);
        bend += paintOf(materialAt(onPlane, normal, size));
    }
    return dot(abs(bend), vec4(1.0)) > 0.1;
}

vec4 runPass(ivec2 cell) {
    vec2 start = texelFetch(cones, cell >> 1, 0).xy, middle = middleOf(cell, 2);
    if (start.x >= far) LEAVE;
    vec3 ray = normalize(rayThrough(middle));
    Hit hit = trace(eye, ray, start.x, 0.0, reachOf(2));
    hit.effort += start.y;
    bool solid = hit.t < MISS;
    vec3 p = eye + ray * min(hit.t, far);
    float size = footprint * hit.t, openness = opennessAt(p, hit.normal);
    vec2 clearance = sunClearanceAt(hit, p, size, shadows_reach);

    // Careful pixels cast shadow rays of their own through the near field.
    float noted = careful ? clearance.y : max(clearance.x, 0.0);
    bool sunward = solid && noted > -1.0 && dot(hit.normal, sun_direction) > 0.0;
    // On a surface seen edge on, whole shadows can fall between two scouts.
    bool edgeOn = dot(hit.normal, ray) > (careful ? -0.15 : -0.06);
    bool doubtful = hit.grazed || (solid && (edgeOn || isPatterned(middle, p, hit.normal, size)));
    float kind = dot(vec3(solid, sunward, doubtful), vec3(SOLID, SUNWARD, DOUBTFUL));
    passNote = vec4(noted, openness, phaseOf(hit.t), kind);
    passSecondNote = vec4(hit.clear.x, start.y + hit.clear.y, 0.0, 0.0);
    return exposed(shade(hit, p, ray, clearance.x, openness));
}
