// Ripples on a pond, by the wave equation. Red is the height, and green its speed.
#include "noise"

uniform float drops = 3.0;    // [0, 20] How many fall in a second.
uniform float calming = 0.6;  // [0, 4] How quickly the ripples die away.

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy, texel = 1.0 / iResolution.xy;
    vec2 water = texture(iChannel0, uv).rg;
    // Each read is between four texels, so that ripples spread evenly in all directions.
    float around = 0.0;
    for (int i = 0; i < 4; i++) {
        around += texture(iChannel0, uv + texel * (vec2(i % 2, i / 2) - 0.5)).r;
    }
    water.g += 0.6 * (0.25 * around - water.r);
    water.r += water.g;
    water *= 1.0 - calming * iTimeDelta;

    vec3 chance = hash3(vec3(iFrame, 0, 0));
    if (iFrame == 0 || chance.z < drops * iTimeDelta) {
        float away = distance(uv, 0.25 + 0.5 * chance.xy) / 0.025;
        water.r += (away * away - 1.0) * exp(-away * away);  // a dent, and the rim that it raises
    }
    color = vec4(water, 0.0, 1.0);
}
