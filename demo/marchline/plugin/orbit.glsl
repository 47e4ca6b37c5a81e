// A point on its way through a fractal's iteration: what a formula changes.
struct Orbit {
    vec3 z;      // where it is
    vec3 c;      // where it started
    float dz;    // how much space has been stretched round it; starts at 1
    float dc;    // the same for c: 1, or 0 once a formula has made c a constant
    float w;     // z's fourth coordinate, for quaternions; starts at 0
    int i;       // the iteration, counted from 0
};
