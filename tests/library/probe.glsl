// Evaluates one expression at each vertex, with the whole library in scope.
#include "combine"
#include "noise"
#include "palette"
#include "shapes"
#include "space"

in vec3 p;
out vec4 result;

vec4 padded(float v) { return vec4(v); }
vec4 padded(vec3 v) { return vec4(v, 0.0); }
vec4 padded(vec4 v) { return v; }

void main() {
    vec3 cell;
    float wedge, stretch = 1.0;
    result = padded(EXPRESSION);
}
