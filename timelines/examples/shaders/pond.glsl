// A round pool, whose water is raised and lit by a texture.
// camera:
//   position: [4.2 * sin(0.15 * t), 2.3, 4.2 * cos(0.15 * t)]
//   target: [0, -0.3, 0]
//   fov: 42
// look: {far: 14, stride: 0.8, sky: {zenith: "#1a1040", horizon: "#ff8a70"}}

uniform sampler2D water;      // Red is the height.
uniform float height = 0.1;   // [0, 0.3] How high the ripples are.

float heightAt(vec3 p) {
    return textureLod(water, 0.5 + 0.25 * p.xz, 0.0).r;
}

float rim(vec3 p) {
    return length(vec2(length(p.xz) - 2.0, p.y)) - 0.12;
}

float sdf(vec3 p) {
    return min(rim(p), max(abs(p.y - height * heightAt(p) + 0.05) - 0.05, length(p.xz) - 2.0));
}

void surface(vec3 p, inout Material m) {
    bool isRim = length(p.xz) > 1.88;
    m.color = isRim ? vec3(0.9, 0.6, 0.3) : vec3(0.01, 0.06, 0.12);
    m.metallic = float(isRim);
    m.roughness = isRim ? 0.3 : 0.1;
    m.emission = isRim ? vec3(0.0) : vec3(0.2, 2.0, 3.0) * max(heightAt(p), 0.0);
}
