// Places one stamp of an overlay. Lengths are in lines, with y downwards, unless marked.
#include "srgb.glsl"

uniform vec2 pictureSize;  // pixels
uniform vec2 position;     // of the anchor, in pixels
uniform vec2 anchor;
uniform float unit;        // pixels in a line
uniform float rotation;    // radians, anticlockwise
uniform vec2 wave;         // height, and phase in turns
uniform vec3 color;        // linear
uniform float opacity;

in vec4 box;   // the stamp's corner and size
in vec4 cell;  // its corner and size in the texture, in texels

out vec2 inBox;
out float ripple;  // the wave's phase here, in radians
flat out vec2 boxSize;
flat out vec4 texels;
flat out vec4 tint;

const float TAU = 6.2831853;
const float WAVELENGTH = 10.0;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 margin = vec2(0.0, abs(wave.x)) + 1.0 / unit;
    inBox = mix(-margin, box.zw + margin, corner);
    boxSize = box.zw;
    texels = cell;
    tint = vec4(toSrgb(clamp(color, 0.0, 1.0)), 1.0) * min(opacity, 1.0);

    vec2 fromAnchor = box.xy - anchor + inBox;
    float c = cos(rotation), s = sin(rotation);
    vec2 pixel = position + unit * (mat2(c, -s, s, c) * fromAnchor);
    // The wave belongs to the picture, so the letters of a scroller ride over it.
    ripple = TAU * (dot(pixel, vec2(c, -s)) / (unit * WAVELENGTH) + wave.y);
    gl_Position = vec4((2.0 * pixel / pictureSize - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
