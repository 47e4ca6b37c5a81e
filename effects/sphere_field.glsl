// An endless lattice of spheres.
uniform float radius = 0.6;   // [0.05, 1.4] Size of each sphere.
uniform float spacing = 3.0;  // [1, 10] Distance between neighbours.

float sdf(vec3 p) {
    return length(mod(p, spacing) - 0.5 * spacing) - radius;
}
