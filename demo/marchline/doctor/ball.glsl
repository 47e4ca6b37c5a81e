// A shape whose depth and light have closed forms.
float sdf(vec3 p) { return length(p) - 1.0; }
