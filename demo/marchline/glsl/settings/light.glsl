// One point light in a shot's `look.lights`.
uniform vec3 position = vec3(0.0, 2.0, 0.0);  // [-10, 10] Where it is.
uniform vec3 color = vec3(1.0);               // Its colour.
uniform float intensity = 1.0;                // [0, 20] Its brightness one unit away.
uniform bool shadows = false;                 // Whether it casts shadows, at the cost of a ray a pixel.
