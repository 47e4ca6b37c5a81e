// A shot's `camera`. `orbit_speed` here is `orbit: {speed: ...}` in a timeline. A setting with no
// initialiser is optional.
uniform vec3 position = vec3(2.4, 1.8, -3.6);  // [-10, 10] Where the camera is.
uniform vec3 target = vec3(0.0);               // [-10, 10] What it looks at.
uniform float fov = 45.0;                      // [5, 140] The vertical field of view, in degrees.
uniform float roll = 0.0;                      // [-180, 180] Degrees clockwise, as seen from behind.
uniform float aperture = 0.0;                  // [0, 0.1] The lens's radius over the focus distance; 0 keeps everything sharp.
uniform float focus;                           // [0.05, 30] The distance that is sharp. Default: the target's.

uniform float along;  // [0, 1] The share of `path` covered. Default: the shot's progress.
uniform float ahead;  // [0.05, 10] Look this far along `path`, instead of at `target`.

uniform float orbit_speed = 0.0;  // [-90, 90] Degrees a second round the target, anticlockwise from above.
uniform float orbit_angle;        // [-180, 180] Degrees round the target; 0 is on its -z side. Default: from `position`.
uniform float orbit_elevation;    // [-89, 89] Degrees above the target. Default: from `position`.
uniform float orbit_radius;       // [0.1, 30] The distance to the target. Default: from `position`.

uniform float dolly = 0.0;    // [-2, 5] Moves towards the target: each 1 is ten times nearer.
uniform float vertigo = 0.0;  // [0, 1] Widens the view against `dolly`; at 1 the target keeps its size.

uniform float shake_amount = 0.0;  // [0, 5] The largest turn, in degrees.
uniform float shake_speed = 4.0;   // [0.1, 30] Changes of direction a second.
uniform float shake_seed = 0.0;    // [0, 100] Each number is another shake.
