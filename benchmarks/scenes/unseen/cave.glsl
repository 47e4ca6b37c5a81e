// A winding gorge of rough rock, open to the sky.
float noise(vec3 p) {
    vec3 cell = floor(p), f = fract(p);
    f *= f * (3.0 - 2.0 * f);
    vec4 seeds = dot(cell, vec3(1.0, 31.0, 83.0)) + vec4(0.0, 31.0, 83.0, 114.0);
    vec4 edges = mix(fract(57.3 * sin(seeds)), fract(57.3 * sin(seeds + 1.0)), f.x);
    vec2 faces = mix(edges.xz, edges.yw, f.y);
    return mix(faces.x, faces.y, f.z);
}

float sdf(vec3 p) {
    float open = 1.4 - length(vec2(p.x - 0.8 * sin(0.3 * p.z), 0.6 * min(p.y, 0.0)));
    float rough = 0.7 * noise(0.8 * p) + 0.22 * noise(vec3(2.0, 4.0, 2.0) * p) + 0.04 * noise(9.0 * p);
    return 0.6 * (max(open, p.y - 2.0) + rough - 0.3);
}
