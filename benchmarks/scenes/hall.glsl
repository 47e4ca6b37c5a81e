// An interior: a vaulted hall with columns, lit through slots in its roof.
float sdf(vec3 p) {
    vec3 bay = vec3(abs(p.x) - 2.2, p.y, mod(p.z, 3.0) - 1.5);
    float vault = 4.0 - length(vec2(p.x, max(p.y - 2.0, 0.0)));
    float shell = max(vault, -vault - 0.3);
    float slots = max(abs(bay.z) - 0.5, 3.0 - p.y);
    float column = length(bay.xz) - 0.25 - 0.15 * (1.0 - smoothstep(0.1, 0.7, p.y));
    return min(min(max(shell, -slots), max(column, -vault)), p.y);
}
