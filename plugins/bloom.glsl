// Bright light bleeds into its surroundings, as it does in a lens.
uniform float strength = 0.5;    // [0, 2] How much of the bright light is spread.
uniform float threshold = 0.7;   // [0, 4] The brightness around which light starts to bloom.
uniform float radius = 0.6;      // [0, 1] From a tight halo to a wide haze.
uniform vec3 tint = vec3(1.0);   // The colour of the bloom.

// The light is halved in size four times, and the levels are summed on the way back up.
#pragma pass bright 96
#pragma pass down48 48
#pragma pass down24 24
#pragma pass down12 12
#pragma pass down6 6
#pragma pass up12 12
#pragma pass up24 24
#pragma pass up48 48
#pragma pass up96 96

const float BRIGHTEST = 50.0;  // one stray glint must not light the whole picture

vec3 light(vec2 uv) {
    vec3 color = picture(uv);
    float peak = max(max(color.r, color.g), max(color.b, 1e-4));
    float share = smoothstep(0.5 * threshold, 1.5 * threshold + 1e-4, peak);
    return color * share * min(1.0, BRIGHTEST / peak);
}

#include "_shrink.glsl"

// The mean of four bilinear taps around uv, each r pixels away on both axes.
#define TAP(pass, x, y) pass(uv + vec2(x, y) / resolution)
#define BLUR(f, r) (0.25 * (TAP(f, r, r) + TAP(f, r, -r) + TAP(f, -r, r) + TAP(f, -r, -r)))
// At these reaches the taps of neighbours fall one source pixel apart, so every source pixel counts
// equally however the two grids line up. At any other, a moving highlight would flicker.
#define HALVE(f) mix(BLUR(f, 0.25), BLUR(f, 0.75), 0.25)

float spread() { return mix(0.3, 0.95, clamp(radius, 0.0, 1.0)); }

vec3 bright(vec2 uv) { return shrink(uv); }
vec3 down48(vec2 uv) { return HALVE(brightPass); }
vec3 down24(vec2 uv) { return HALVE(down48Pass); }
vec3 down12(vec2 uv) { return HALVE(down24Pass); }
vec3 down6(vec2 uv) { return HALVE(down12Pass); }
vec3 up12(vec2 uv) { return mix(BLUR(down12Pass, 0.5), BLUR(down6Pass, 1.0), spread()); }
vec3 up24(vec2 uv) { return mix(BLUR(down24Pass, 0.5), BLUR(up12Pass, 1.0), spread()); }
vec3 up48(vec2 uv) { return mix(BLUR(down48Pass, 0.5), BLUR(up24Pass, 1.0), spread()); }

// Taps in a diamond round off the corners that the square ones leave.
vec3 up96(vec2 uv) {
    vec3 wide = TAP(up48Pass, 2, 0) + TAP(up48Pass, -2, 0)
              + TAP(up48Pass, 0, 2) + TAP(up48Pass, 0, -2);
    return mix(BLUR(brightPass, 0.5), 0.25 * wide, 0.93);
}

vec3 post(vec2 uv) {
    return picture(uv) + strength * tint * up96Pass(uv);
}
