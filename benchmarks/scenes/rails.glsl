// Rails about a pixel wide, in front of a ball, a floor and the sky.
float sdf(vec3 p) {
    float z = p.z - 3.0 * clamp(round(p.z / 3.0), 0.0, 4.0);
    float along = length(vec2(p.y - 0.4 * clamp(round(p.y / 0.4), 1.0, 5.0), z));
    float posts = length(vec3(mod(p.x, 0.8) - 0.4, max(p.y - 2.0, 0.0), z));
    float ball = length(p - vec3(-1.0, 1.2, 4.5)) - 1.2;
    return min(min(along, posts) - 0.004, min(ball, p.y));
}
