// A model from an OBJ, STL, PLY or glTF file, as a distance field that blends and cuts like any other.

#include "_outside.glsl"

uniform sampler3D voxels;  // second differences along x, y and z, and the distance
uniform float voxel;       // from one to the next
uniform float margin;      // round the mesh

uniform float weight = 0.0;                 // [-0.05, 0.1] Moves the surface outwards.
uniform vec3 color = vec3(0.1, 0.6, 0.55);  // Its colour.

const float SAFETY = 0.97;  // the spline overshoots a little where two surfaces are equally near

float sdf(vec3 p) {
    vec3 size = vec3(textureSize(voxels, 0)), middle = 0.5 * (size - 1.0);
    vec3 q = clamp(p, -middle * voxel, middle * voxel), place = q / voxel + middle;
    vec4 sampled = textureLod(voxels, (place + 0.5) / size, 0.0);
    // Linear filtering would show facets. The second differences bend it into a Catmull-Rom spline.
    vec3 f = fract(place);
    float d = sampled.a - 0.5 * dot(f * (1.0 - f), sampled.rgb);
    return SAFETY * (fromOutside(p - q, d, margin) - weight);
}

void surface(vec3 p, inout Material m) {
    m.color = color;
    m.roughness = 0.3;
}
