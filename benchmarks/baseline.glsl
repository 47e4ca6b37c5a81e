// The shader that a careful author writes by hand round a distance function: one pass, a hit
// threshold of half a pixel, a normal from four taps, a soft shadow and five taps of occlusion.
// baseline.py puts the scene's sdf() and its constants in front of this.

vec3 gradient(vec3 p, float size) {
    const vec3 A = vec3(1, 1, 1), B = vec3(1, -1, -1), C = vec3(-1, 1, -1), D = vec3(-1, -1, 1);
    return A * sdf(p + size * A) + B * sdf(p + size * B) + C * sdf(p + size * C) + D * sdf(p + size * D);
}

float sunlight(vec3 p, float size) {
    float clear = 1.0, t = 4.0 * size;
    for (int i = 0; i < 64; i++) {
        float d = sdf(p + t * SUN);
        clear = min(clear, d / (0.08 * t));
        t += max(d, 2.0 * size);
        if (clear < 0.02 || t > SHADOW_REACH) break;
    }
    return max(clear, 0.0);
}

float ambientOcclusion(vec3 p, vec3 normal) {
    float open = 0.0;
    for (int i = 1; i <= 5; i++) {
        float height = OCCLUSION_RADIUS * float(i) / 5.0;
        open += clamp(sdf(p + height * normal) / height, 0.0, 1.0) / 5.0;
    }
    return open;
}

// The colour at a place in a picture of some size, and the distance there (-1 for the sky).
vec4 onePass(vec2 place, vec2 size, vec3 eye, vec3 target) {
    vec3 ahead = normalize(target - eye), side = normalize(vec3(-ahead.z, 0.0, ahead.x));
    vec2 film = (2.0 * place - size) / size.y;
    vec3 ray = normalize(mat3(side, cross(side, ahead), ahead) * vec3(film, FOCAL));
    float halfPixel = 1.0 / (FOCAL * size.y), t = 0.0;
    for (int i = 0; i < 256; i++) {
        float d = sdf(eye + t * ray);
        if (d < halfPixel * t) break;
        t += d;
        if (t > FAR) break;
    }
    if (t > FAR) return vec4(0.6, 0.65, 0.75, -1.0);
    vec3 p = eye + t * ray, normal = normalize(gradient(p, halfPixel * t));
    float sun = max(dot(normal, SUN), 0.0);
    if (sun > 0.0) sun *= sunlight(p + 2.0 * halfPixel * t * normal, halfPixel * t);
    float ambient = (0.2 + 0.1 * normal.y) * ambientOcclusion(p, normal);
    return vec4(sqrt(vec3(0.72, 0.66, 0.58) * (sun + ambient)), t);
}
