// Bright things leave a fading trail as they move, as on a slow phosphor.
uniform float duration = 0.5;    // [0.05, 2] Seconds until a trail has gone.
uniform vec3 tint = vec3(1.0);   // The colour that a trail turns as it fades.
uniform vec2 drift = vec2(0.0);  // [-1, 1] Its speed, in heights of the picture a second.

#pragma memory duration

// Light is held to BRIGHTEST, and falls towards -FAINTEST, so that it truly reaches 0 in time.
const float BRIGHTEST = 4.0, FAINTEST = 0.05;

vec3 post(vec2 uv) {
    vec3 now = picture(uv);
    float share = elapsed / max(duration, 1e-3);
    vec3 kept = pow(FAINTEST / (BRIGHTEST + FAINTEST) * clamp(tint, 1e-3, 1.0), vec3(share));
    vec3 before = min(previous(uv - elapsed * drift / vec2(aspect, 1.0)), BRIGHTEST);
    return max(now, (before + FAINTEST) * kept - FAINTEST);
}
