// A model from an OBJ, STL, PLY or glTF file, as a distance field that blends and cuts like any other.

#include "_outside.glsl"

uniform sampler3D voxels;  // second differences along x, y and z, and the distance
uniform sampler3D planes;  // near edges: the nearest face's normal, and the height above it
uniform float voxel;       // from one to the next
uniform float margin;      // round the mesh

uniform float weight = 0.0;                 // [-0.05, 0.1] Moves the surface outwards.
uniform vec3 color = vec3(0.1, 0.6, 0.55);  // Its colour.

const float HIGHEST = 3.0;  // voxels above a plane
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

// Voxels round off an edge. This gives each point there the normal of the face that it is nearest to.
vec3 sharpNormal(vec3 p, vec3 rounded, vec3 view) {
    vec3 size = vec3(textureSize(planes, 0));
    float above = (sdf(p) / SAFETY + weight) / voxel;  // in a blend, say
    vec3 place = p / voxel - above * rounded + 0.5 * (size - 1.0), low = floor(place);
    vec4 faces[8];  // a normal, and a weight
    vec3 nearest = rounded, sum = vec3(0.0);
    float least = 1e9, known = 0.0;
    for (int k = 0; k < 8; k++) {
        vec3 corner = low + vec3(k & 1, k >> 1 & 1, k >> 2), shares = 1.0 - abs(place - corner);
        vec4 bytes = textureLod(planes, (corner + 0.5) / size, 0.0), plane = (255.0 * bytes - 128.0) / 127.0;
        bool counts = bytes.w > 0.0 && dot(plane.xyz, rounded) > 0.2 && dot(plane.xyz, view) > 0.0;
        faces[k] = vec4(plane.xyz, counts ? shares.x * shares.y * shares.z + 1e-4 : 0.0);
        float height = counts ? abs(HIGHEST * plane.w + dot(plane.xyz, place - corner)) : 1e9;
        nearest = height < least ? plane.xyz : nearest;
        least = min(least, height);
        known += faces[k].w;
    }
    // A curved face has many planes, which must blend.
    for (int k = 0; k < 8; k++) sum += faces[k].xyz * faces[k].w * smoothstep(0.8, 0.9, dot(faces[k].xyz, nearest));
    float share = min(3.0 * known, 1.0) * (1.0 - smoothstep(0.5, 1.5, abs(above)));
    return normalize(mix(rounded, normalize(sum + 1e-6 * nearest), share));
}

void surface(vec3 p, inout Material m) {
    m.normal = sharpNormal(p, m.normal, m.view);
    m.color = color;
    m.roughness = 0.3;
}
