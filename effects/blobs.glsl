// Drops of liquid that melt together by a smooth minimum, and trade colours where they meet.
// camera:
//   position: [1.5 * sin(0.17 * t), 0.7 * sin(0.21 * t), 4.8]
//   target: [0, 0, 0]
//   fov: 41
// look:
//   far: 9
//   sun: {direction: [-0.6, 0.75, 0.3], color: [1, 0.92, 0.85], intensity: 2.2}
//   ambient: {color: [0.2, 0.6, 1], ground: [1, 0.3, 0.2], intensity: 0.6}
//   sky:
//     zenith: [0.001, 0.001, 0.006]
//     horizon: [0.03, 0.008, 0.07]
//     ground: [0.001, 0.001, 0.006]
//     halo: 0
//   shadows: {reach: 3, softness: 0.2}

#include "clock"
#include "combine"
#include "palette"

uniform int count = 10;       // [1, 12] How many drops there are, up to 12.
uniform float radius = 0.52;  // [0.1, 1] Size of the largest drop.
uniform float melt = 0.9;     // [0, 2] How far apart drops start to join.
uniform float spread = 1.0;   // [0, 2] How far they wander.
uniform float hue = 0.55;     // [0, 1] Where on the rainbow their colours start.

// Each drop's centre and radius. Unrelated frequencies keep the dance from repeating.
vec4[12] placeDrops() {
    vec4 placed[12];
    for (int i = 0; i < min(count, 12); i++) {
        float n = float(i);
        vec3 angles = t * vec3(0.41, 0.57, 0.33) * (1.0 + 0.09 * n) + n * vec3(2.4, 4.1, 1.1);
        placed[i] = vec4(spread * vec3(1.9, 0.9, 0.8) * sin(angles), radius * (1.0 - 0.055 * n));
    }
    return placed;
}

vec4 drops[12] = placeDrops();

float drop(vec3 p, int i) {
    return distance(p, drops[i].xyz) - drops[i].w;
}

float sdf(vec3 p) {
    float d = drop(p, 0);
    for (int i = 1; i < min(count, 12); i++) d = uniteSmooth(d, drop(p, i), melt);
    return d;
}

void surface(vec3 p, inout Material m) {
    float d = drop(p, 0), shade = 0.0;
    for (int i = 1; i < min(count, 12); i++) {
        shade = mix(shade, fract(0.382 * float(i)), seam(d, drop(p, i), melt));
        d = uniteSmooth(d, drop(p, i), melt);
    }
    vec3 tint = rainbow(hue + 0.6 * shade - 0.12 * m.normal.y);
    m.color = 0.03 + 0.9 * tint * tint;
    m.roughness = 0.2;
    m.emission = 0.08 * m.color;  // as if light passed through
}
