// Colours part towards the edges, as in a cheap lens.
uniform float strength = 0.005;  // [0, 0.05] How far red and blue shift, in picture heights.

vec3 post(vec2 uv) {
    vec2 outwards = uv - 0.5;
    float corner = 0.5 * length(vec2(aspect, 1.0));
    vec2 shift = outwards * strength * length(outwards * vec2(aspect, 1.0)) / (corner * corner);

    // Each primary is smeared over its third of the spectrum, so a wide shift leaves no ghosts.
    float stride = 1.0 / clamp(ceil(0.5 * abs(strength) * resolution.y), 1.0, 16.0);
    float along = 0.5 * stride - 0.5;
    vec3 sum = vec3(0.0);
    do {
        vec2 at = uv + shift * along;
        sum += vec3(picture(at - shift).r, picture(at).g, picture(at + shift).b);
        along += stride;
    } while (along < 0.5);
    return sum * stride;
}
