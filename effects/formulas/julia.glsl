// Julia mode: the formulas that add the starting point add this constant instead. Put it first.

uniform vec3 seed = vec3(-0.45, 0.55, 0.2);  // [-1.5, 1.5] The constant.

void formula(inout Orbit o) {
    o.c = seed;
    o.dc = 0.0;
}
