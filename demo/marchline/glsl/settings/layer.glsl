// Where a layer stands, and how it meets the layers before it.
uniform vec3 position = vec3(0.0);  // [-10, 10] Where the effect's origin goes.
uniform vec3 rotation = vec3(0.0);  // [-180, 180] Degrees about x, then y, then z.
uniform float scale = 1.0;          // [0.05, 10] Its size.
uniform float blend = 0.0;          // [0, 2] The width of the smooth seam; 0 is a hard edge.
