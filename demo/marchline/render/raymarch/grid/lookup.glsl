// Reads the light grid: what the paths of the four cells round a hit found, after denoising.
#include "../lib/camera.glsl"
#include "guide.glsl"

uniform vec3 gridEye;   // the grid is drawn once, from the middle of the lens and the shutter time
uniform mat3 gridView;  // from a direction to homogeneous coordinates in the picture, from -1 to 1
uniform sampler2D diffuseGuide, diffuseLight, specularGuide, specularLight, mediumGuide, mediumLight;
uniform vec2 diffuseGuideSize, diffuseGuideTexel;
uniform vec2 specularGuideSize, specularGuideTexel;
uniform vec2 mediumGuideSize, mediumGuideTexel;

// Where a point falls in the grid, with the cells' centres at whole numbers.
vec2 gridPlace(vec3 p) {
    vec3 seen = gridView * (p - gridEye);
    return (0.5 + 0.5 * seen.xy / max(seen.z, 1e-20)) * pictureSize / float(GRID_BLOCK) - 0.5;
}

// xy: the texture coordinates of one of the four cells round a place; z: its bilinear weight. That is
// never quite 0, in case the cell is the only one on the same surface.
vec3 gridCell(vec2 place, int corner, vec2 size, vec2 texel) {
    place = clamp(place, vec2(0.0), size - 1.0);
    vec2 cell = floor(place) + vec2(corner & 1, corner >> 1), tent = 1.02 - abs(cell - place);
    return vec3((min(cell, size - 1.0) + 0.5) * texel, tent.x * tent.y);
}

vec3 gridLight(sampler2D guides, sampler2D lights, vec2 gridSize, vec2 texel,
               vec2 place, vec3 p, vec3 normal, float size) {
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        vec3 cell = gridCell(place, corner, gridSize, texel);
        float alike = similarity(unpackGuide(textureLod(guides, cell.xy, 0.0)), p, normal, upscale * size);
        sum += cell.z * (alike + 1e-14) * vec4(textureLod(lights, cell.xy, 0.0).rgb, 1.0);
    }
    return sum.rgb / sum.a;
}

// What a white matte surface would give.
vec3 diffuseFromGrid(vec2 place, vec3 p, vec3 normal, float size) {
    return gridLight(diffuseGuide, diffuseLight, diffuseGuideSize, diffuseGuideTexel, place, p, normal, size);
}

// For a rough surface that the camera sees, the light that it reflects and refracts. For a surface that
// is seen in a smooth one, the light that it scatters.
vec3 specularFromGrid(vec2 place, vec3 p, vec3 normal, float size) {
    return gridLight(specularGuide, specularLight, specularGuideSize, specularGuideTexel, place, p, normal, size);
}

// The media between the camera and a point, as airBefore() gives it.
vec4 mediumFromGrid(vec3 p) {
    vec4 sum = vec4(0.0);
    vec2 place = gridPlace(p);
    float total = 0.0, t = distance(p, gridEye);
    for (int corner = 0; corner < 4; corner++) {
        vec3 cell = gridCell(place, corner, mediumGuideSize, mediumGuideTexel);
        float weight = cell.z * depthSimilarity(t, distance(textureLod(mediumGuide, cell.xy, 0.0).xyz, gridEye));
        sum += weight * textureLod(mediumLight, cell.xy, 0.0);
        total += weight;
    }
    return sum / total;
}
