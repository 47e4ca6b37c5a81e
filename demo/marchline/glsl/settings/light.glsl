// One lamp in a shot's `look.lights`. A setting with no initialiser is optional.
uniform vec3 position = vec3(0.0, 2.0, 0.0);  // [-10, 10] Where it is.
uniform vec3 color = vec3(1.0);               // Its colour.
uniform float intensity = 1.0;                // [0, 20] Its brightness one unit away.
uniform vec3 target;                          // [-10, 10] Makes it a spot that shines at this point.
uniform float angle;                          // [1, 90] Degrees from a spot's axis to its edge. Default: 30.
uniform float radius;                         // [0, 1] Its size, which softens its shadows and highlights.
uniform bool shadows;                         // Whether it casts shadows. Default: if it is a spot or has a size, or light bounces or scatters.
