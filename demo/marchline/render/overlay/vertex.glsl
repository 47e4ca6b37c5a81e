// Places an overlay's stamps, six vertices each. Lengths are in lines, with y downwards, unless marked.
#include "../post/srgb.glsl"

uniform sampler2D stamps;
uniform vec2 resolution;
uniform vec2 position;     // of the anchor, from 0 to 1 across the picture
uniform vec2 anchor;
uniform float lineHeight;  // as a share of the picture's height
uniform float rotation;    // radians, anticlockwise
uniform vec2 wave;         // height, and phase in turns
uniform vec3 color;        // linear
uniform float opacity;
uniform float fade;

out vec2 inBox;
out float ripple;  // the wave's phase here, in radians
flat out vec2 boxSize;
flat out vec4 texels;  // the stamp's corner and size in the atlas
flat out vec4 tint;
flat out float unit;  // pixels in a line

const float TAU = 6.2831853;
const float WAVELENGTH = 10.0;
const int STAMPS_IN_A_ROW = 512;

void main() {
    int stamp = gl_VertexID / 6, vertex = gl_VertexID % 3 + gl_VertexID % 6 / 3;
    ivec2 entry = ivec2(2 * (stamp % STAMPS_IN_A_ROW), stamp / STAMPS_IN_A_ROW);
    vec4 box = texelFetch(stamps, entry, 0);
    texels = texelFetch(stamps, entry + ivec2(1, 0), 0);
    unit = max(lineHeight * resolution.y, 1e-3);
    vec2 margin = vec2(0.0, abs(wave.x)) + 1.0 / unit;
    inBox = mix(-margin, box.zw + margin, vec2(vertex & 1, vertex >> 1));
    boxSize = box.zw;
    // The fade scales sRGB values, as it does the picture's.
    tint = vec4(fade * toSrgb(clamp(color, 0.0, 1.0)), 1.0) * min(opacity, 1.0);

    vec2 fromAnchor = box.xy - anchor + inBox;
    float c = cos(rotation), s = sin(rotation);
    vec2 pixel = position * resolution + unit * (mat2(c, -s, s, c) * fromAnchor);
    // The wave belongs to the picture, so the letters of a scroller ride over it.
    ripple = TAU * (dot(pixel, vec2(c, -s)) / (unit * WAVELENGTH) + wave.y);
    gl_Position = vec4((2.0 * pixel / resolution - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
