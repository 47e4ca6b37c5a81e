// A fractal made from a list of formulas, which each iteration runs in order.
// camera: {fov: 40}
// look:
//   sun: {direction: [-0.6, 0.65, 0.45], color: [1, 0.9, 0.78], intensity: 2.2}
//   ambient: {color: [0.3, 0.55, 1], ground: [0.45, 0.2, 0.2], intensity: 0.45}
//   sky:
//     zenith: [0.001, 0.002, 0.008]
//     horizon: [0.012, 0.025, 0.055]
//     ground: [0.001, 0.002, 0.006]
//     halo: 0.05

#include "palette"
#include "shapes"

// hybrid.py defines FORMULAS, the choices SHAPE, TRAP and LOGARITHMIC, and these defaults.
#ifndef FORMULAS
#define SIZE 1.0
#define ESCAPE 0.0
#define DARK vec3(0.03, 0.008, 0.02)
#define BODY vec3(0.7, 0.12, 0.02)
#define PALE vec3(0.9, 0.68, 0.4)
#define LIGHT vec3(1.0, 0.25, 0.03)
#endif

uniform int iterations = 8;  // [1, 24] How many times the formulas run.
uniform float size = SIZE;   // [0, 4] The size of the final shape.
uniform float crop = 0.0;    // [0, 4] [constant] Cuts it down to a ball of this radius; 0 does not.

uniform vec3 core_color = DARK;        // The palette's first colour.
uniform vec3 color = BODY;             // Its second.
uniform vec3 tip_color = PALE;         // Its third.
uniform float stripes = 1.0;           // [0.2, 4] How quickly the colours follow each other.
uniform float shift = 0.0;             // [0, 2] Moves them along; 2 is once round.
uniform int trap_iterations = 4;       // [1, 12] More give finer patterns.
uniform vec3 trap_center = vec3(0.0);  // [-1, 1] Where the trap is.

uniform float light = 0.0;         // [0, 10] How brightly it shines where the orbit nears the trap.
uniform float light_size = 0.4;    // [0.02, 1.5] How near that is.
uniform vec3 light_color = LIGHT;  // The colour of that light.

// Orbit traps: how far a point is from a shape.
float trap_point(vec3 z) { return length(z); }
float trap_line(vec3 z) { return length(z.xz); }
float trap_plane(vec3 z) { return abs(z.y); }
float trap_cross(vec3 z) { return 2.0 * min(abs(z.x), min(abs(z.y), abs(z.z))); }
float trap_shell(vec3 z) { return 2.0 * abs(length(z) - 1.0); }

// Final shapes: what stands where the orbit ends.
float shape_point(vec3 z) { return length(z); }
float shape_sphere(vec3 z) { return sphere(z, size); }
float shape_box(vec3 z) { return box(z, vec3(size)); }
float shape_tetrahedron(vec3 z) { return tetrahedron(z, size); }
float shape_octahedron(vec3 z) { return octahedron(z, size); }
float shape_torus(vec3 z) { return torus(z, size, 0.25 * size); }
float shape_cylinder(vec3 z) { return circle(z.xz, size); }
// Inversions bend space, so that `dz` holds only nearby. These two, which suit them, allow for it.
float shape_plane(vec3 z) { return 0.35 * (abs(z.y) - size); }
float shape_saddle(vec3 z) {
    float across = length(z.xz);
    return 0.6 * max(across - size, abs(across * z.y) / (length(z) + 1e-9));
}

float squaredRadius(Orbit o) {
    return dot(o.z, o.z) + o.w * o.w;
}

void iterate(inout Orbit o, inout float trap) {
    FORMULAS(o);
    if (o.i < trap_iterations) trap = min(trap, TRAP(o.z - trap_center));
}

// `trap` is how near to the trap the point's orbit comes.
float fractal(vec3 p, out float trap) {
    Orbit o = Orbit(p, p, 1.0, 1.0, 0.0, 0);
    trap = 1e9;
#if ESCAPES
    do iterate(o, trap);
    while (++o.i < iterations && squaredRadius(o) < ESCAPE * ESCAPE);
#else
    for (int i = 0; i < iterations; i++) {
        o.i = i;
        // Only long orbits can overflow, so only they pay for a test.
        if (iterations <= 16 || squaredRadius(o) < 1e16) iterate(o, trap);
    }
#endif
#if LOGARITHMIC
    // From afar the estimate is too long, and further still it overflows.
    float r2 = squaredRadius(o), longest = 0.45 * length(p) + 0.05;
    float d = r2 < 1e30 ? min(escapeDistance(r2, o.dz), longest) : longest;
#else
    float d = SHAPE(o.z) / abs(o.dz);
#endif
    return crop > 0.0 ? max(d, sphere(p, crop)) : d;
}

float sdf(vec3 p) {
    float trap;
    return fractal(p, trap);
}

void surface(vec3 p, inout Material m) {
    float trap;
    fractal(p, trap);
    // To and fro through the palette, so that any range of distances shows all of it.
    float along = 0.65 + shift + 2.0 * stripes * log(0.75 * trap + 0.25);
    m.color = ramp(abs(mod(along + 1.0, 2.0) - 1.0), core_color, color, tip_color);
    float heat = 1.0 - smoothstep(0.0, max(light_size, 1e-6), trap);
    m.emission = light * heat * heat * light_color;
    m.roughness = 0.45;
}
