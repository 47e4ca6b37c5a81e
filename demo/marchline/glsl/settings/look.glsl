// A shot's `look`. `sun_color` here is `sun: {color: ...}` in a timeline. A setting with no
// initialiser is optional: where the timeline leaves it out, the renderer works it out.
uniform float far;              // [1, 200] How far rays go. Default: 16 times the distance to the target.
uniform float stride = 1.0;     // [0.1, 1] Scales every step. Lower it for a function that overestimates.
uniform float exposure = 1.0;   // [0, 4] Multiplies the light before the tone map.
uniform int bounces = 0;        // [0, 8] How many times light may bounce before it reaches a surface.

uniform vec3 sun_direction = vec3(-0.55, 0.7, -0.42);  // [-1, 1] Towards the sun.
uniform vec3 sun_color = vec3(1.0, 0.88, 0.72);      // The sun's colour.
uniform float sun_intensity = 1.6;                   // [0, 8] The sun's brightness.

uniform vec3 ambient_color = vec3(0.5, 0.65, 1.0);   // Light from above.
uniform vec3 ambient_ground = vec3(0.4, 0.3, 0.25);  // [color] Light from below.
uniform float ambient_intensity = 0.35;              // [0, 2] The brightness of both.

uniform vec3 sky_zenith = vec3(0.05, 0.11, 0.26);   // [color] The sky straight up.
uniform vec3 sky_horizon = vec3(0.34, 0.42, 0.54);  // [color] The sky at the horizon.
uniform vec3 sky_ground = vec3(0.07, 0.08, 0.11);   // [color] The sky straight down.
uniform float sky_halo = 0.3;                       // [0, 4] The sun's glare in the sky.
uniform float sky_stars = 0.0;                      // [0, 4] The brightness of stars.
uniform sampler2D sky_image;                        // An equirectangular image in place of the gradient.
uniform float sky_rotation = 0.0;                   // [-180, 180] Turns the image about the vertical, in degrees.
uniform float sky_intensity = 1.0;                  // [0, 4] Multiplies the image's light.

uniform float shadows_strength = 1.0;   // [0, 1] How dark shadows are; 0 turns them off.
uniform float shadows_softness = 0.08;  // [0.01, 0.5] A penumbra's width over its distance.
uniform float shadows_reach;            // [0.1, 30] How far shadows fall. Default: twice the distance to the target.

uniform float occlusion_strength = 1.0;  // [0, 2] Darkens creases, by samples along the normal.
uniform float occlusion_radius;          // [0.01, 2] How far those reach. Default: 6% of the distance to the target.
uniform float occlusion_steps = 0.0;     // [0, 2] Darkens where a ray took many steps.

uniform float fog_density = 0.0;  // [0, 1] Fog per unit of distance. Surfaces also fade out towards `far`.
uniform vec3 fog_color;           // The fog's colour. Default: the sky behind it.
uniform float fog_scatter = 0.0;     // [0, 2] How much the sun and the lights show in the fog, as beams.
uniform float fog_anisotropy = 0.0;  // [-0.9, 0.9] Above 0, beams are brightest towards their light.

uniform float glow_intensity = 0.0;             // [0, 4] Light where a ray passes close to a surface.
uniform vec3 glow_color = vec3(0.3, 0.6, 1.0);  // The glow's colour.
uniform float glow_radius;                      // [0.005, 1] How close. Default: 3% of the distance to the target.

uniform float reflections = 0.0;  // [0, 1] How much smooth surfaces mirror the scene, not only the sky.
