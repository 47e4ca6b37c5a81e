// The fields of `Material`, with the values that an effect's surface() starts from. Each one that a
// layer's `material` gives replaces what surface() chose. A field is a float or a vec3.
uniform vec3 color = vec3(0.56, 0.46, 0.36);  // The surface's colour.
uniform float roughness = 0.42;               // [0, 1] From a mirror to matte.
uniform float metallic = 0.0;                 // [0, 1] From paint to metal.
uniform vec3 emission = vec3(0.0);            // [color] The light that it gives off.
uniform float ior = 1.5;                      // [1, 2.5] The index of refraction. At 1 there is no highlight.
uniform float transmission = 0.0;             // [0, 1] From opaque to glass, of which `color` is the tint a unit.
