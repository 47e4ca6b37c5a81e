// A layer's `material`. Each one that is given replaces what the effect's surface() chose.
uniform vec3 color;       // The surface's colour.
uniform float roughness;  // [0, 1] From a mirror to matte.
uniform float metallic;   // [0, 1] From paint to metal.
uniform vec3 emission;    // [color] The light that it gives off.
