// How much of a light, and of the sky, a surface can see.
#include "glass.glsl"

const int MAX_SHADOW_STEPS = BOUNCES == 1 ? 192 : 64;  // a ray that runs out counts as lit
const float LEAST_SHADOW_STEP = BOUNCES == 1 ? 0.7 : LEAPS == 1 ? 3.0 : 2.0;  // in half pixels
const float UMBRA = 0.1;  // the visibility at which no light arrives

// The start of a shadow ray, in half pixels, which each sample must march for itself. Beyond it,
// neighbours' rays see much the same.
uniform float nearField;

// What passes may share between rays.
struct Visibility {
    float sun, farSun;  // see shadowRay()
    float ambient;      // 1 less the ambient occlusion
};

// x: a light's visibility, which is the narrowest angle by which the ray to it clears the scene, over
// the penumbra's angle. y: the same beyond the near field, or -1 if the ray never got there.
// It looks from t, or from two pixels out, to `reach`.
vec2 shadowRay(vec3 p, vec3 toLight, float size, float t, float reach, float softness) {
    t = max(t, (BOUNCES == 1 ? 1.0 : 4.0) * size);
    float probe = t, step = 0.0, d = 0.0, sure = 0.0, border = min(nearField * size, reach);
    // Steps miss the bottom of each dip in the angle, which would show as bands. So after one, the
    // ray searches to and fro, for as long as the error could exceed a pixel.
    vec2 dip = vec2(0.0);  // where, and the angle there
    float search = 0.0, steepest = fieldSlope;
    vec2 visibility = vec2(1.0);
    int steps = 0;
    bool searches = false, goesOn = true;
    do {
#if GLASS
        // Glass has no penumbra: transmittance() finds what it lets through. That of a solid fades
        // away as it starts to clear.
        Surface surface = surfaceNear(p + toLight * probe, toLight, size, 1.2 * softness * probe);
        float clear = min(2.0 * surface.material.transmission, 1.0);
        float next = clear > 0.0 ? abs(surface.distance) : surface.distance;
#else
        float clear = 0.0, next = safeDistance(p + toLight * probe, 1.2 * softness * probe);
#endif
#if BOUNCES
        next -= max(0.5 * (size + footprint * probe - softness * probe), 0.0);  // as a path's shadow ray does
#endif
        float penumbra = softness * probe, angle = clear == 1.0 ? HUGE : mix(next / penumbra, 1.0, clear);
        visibility = min(visibility, vec2(angle, probe > border - size ? angle : 1.0));
        bool narrows = searches ? angle < dip.y : next * t < d * probe;
        if (narrows) dip = vec2(probe, angle);
        if (searches) {
            search *= narrows ? 0.6 : -0.7;
        } else {
            if (narrows) search = -0.5 * next;
            // Every ray starts afresh at the border, so that one that begins there finds the same.
            bool fresh = step == 0.0 || abs(probe - border) < size;
            float closing = fresh ? 0.0 : (d - next) * (1.0 / step);
            // A field that has never been seen to change at full rate underestimates, by about that much.
            float scale = LEAPS == 1 ? clamp(stride / steepest, 1.0, 4.0) : 1.0;
            steepest = max(steepest, 1.1 * abs(closing));
            // Expect the field to go on as it has, and leap as far as would skip no penumbra. If
            // it then falls short, come back and take a sure step.
            float leap = 1.7 * (scale * next - penumbra) / (1.0 + clamp(scale * closing, -0.5, 1.0));
            bool touches = step <= max(sure, scale * (d + next) - penumbra);
            if (touches) {
                t = probe;
                d = next;
                // Closing in on an edge, slow down, so as not to take two dips for one.
                float brake = clamp(0.8 * closing, 0.0, 0.5) * min(d, penumbra);
                sure = max(LEAST_SHADOW_STEP * size, scale * (d - brake) + 0.12 * penumbra);
            }
            step = min((t < border - 2.0 * size ? border : reach) - t, touches ? max(leap, sure) : sure);
            // The rest of the way must be clear of penumbra too, or shadows would end in shards.
            goesOn = t + max(d - softness * reach, size) < reach;
        }
        searches = (searches || !narrows || !goesOn) && dip.y < 1.4 * visibility.x
                && abs(search) > max(4.0 * size, 0.02 * penumbra);
        probe = searches ? min(dip.x + search, reach) : t + step;
    } while (visibility.x > UMBRA && (goesOn || searches) && ++steps < MAX_SHADOW_STEPS);
    visibility = max(visibility, 0.0);
    if (visibility.x <= UMBRA && visibility.y > UMBRA) visibility.y = -1.0;
    return visibility;
}

// The share of a light that arrives.
float unshadowed(float visibility) {
    return SHADOWS == 1 ? mix(1.0, smoothstep(UMBRA, 1.0, visibility), shadows_strength) : 1.0;
}

// Compares the field at two heights along the normal with what it would be over open ground.
// x: 1 less the occlusion; y: the radius of an empty ball that rests on the surface, or 0.
vec2 ambientVisibility(Hit hit) {
    float occlusion = 0.0, ball = 0.0;
#if OCCLUSION
    float height = 0.3 * occlusion_radius, weight = 0.56;
    int taps = 0;
    do {
        float d = fieldBound(hit.position + hit.normal * height, height), aboveRays = height - 2.0 * hit.size;
        occlusion += weight * clamp(1.0 - d / height, 0.0, 1.0);
        if (stride * d >= aboveRays) ball = aboveRays;
        height = occlusion_radius;
        weight = 0.36;  // short of 1 in all, since some light always gets in
    } while (++taps < 2);
#endif
    return vec2(clamp(1.0 - occlusion_strength * occlusion, 0.0, 1.0), ball);
}

// The sun's ray goes as far as `reach`. A miss, a surface that faces away and one given no reach
// each cost it a single step.
Visibility visibilityAt(Hit hit, float reach) {
    vec2 sun = vec2(1.0), ambient = ambientVisibility(hit);
#if SUN && SHADOWS && !(PATHS && BOUNCES)
    float facing = dot(hit.normal, sun_direction);
    if (!hit.found || facing <= 0.0) reach = 0.0;
    // It starts where its penumbra leaves the empty ball.
    float start = min(2.0 * max(ambient.y, 0.0) * (facing - shadows_softness), reach);
    sun = shadowRay(lifted(hit), sun_direction, hit.size, start, reach, shadows_softness);
#endif
    return Visibility(sun.x, sun.y, ambient.x);
}

Visibility visibilityAt(Hit hit) {
    return visibilityAt(hit, shadows_reach);
}
