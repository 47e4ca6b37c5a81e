// A row of pillars, one for each semitone. Each note lights its own.
// camera:
//   position: [0, 1.6, 17]
//   target: [0, 1.9, 0]
//   fov: 40
// look:
//   far: 60
//   sun: {direction: [-0.5, 0.7, 0.6], color: [0.5, 0.65, 1], intensity: 0.7}
//   ambient: {color: [0.2, 0.3, 0.7], intensity: 0.12}
//   sky: {zenith: [0, 0.002, 0.01], horizon: [0.012, 0.018, 0.05], ground: [0.012, 0.018, 0.05]}
//   reflections: 1
//   fog: {density: 0.015}

uniform vec4 melody[12];  // [notes] The newest first: age, pitch, velocity and length.
uniform int lowest = 67;  // [0, 104] The MIDI number of the pillar on the left.

const float COUNT = 24.0, SPACING = 0.8, RADIUS = 0.24;

// The nearest pillar's number, from 0.
float pillarAt(vec3 p) {
    return clamp(round(p.x / SPACING + 0.5 * (COUNT - 1.0)), 0.0, COUNT - 1.0);
}

float pillars(vec3 p) {
    float x = p.x - SPACING * (pillarAt(p) - 0.5 * (COUNT - 1.0));
    return length(vec3(x, max(p.y - 4.5, 0.0), p.z)) - RADIUS;
}

float sdf(vec3 p) {
    return min(p.y, pillars(p));
}

void surface(vec3 p, inout Material m) {
    m.color = vec3(0.1);
    m.roughness = 0.15;
    if (p.y < pillars(p)) {  // the floor
        m.metallic = 1.0;
        return;
    }
    float pillar = pillarAt(p), light = 0.0;
    for (int i = 0; i < 12; i++) {
        float age = melody[i].x, pitch = melody[i].y, velocity = melody[i].z, held = melody[i].w;
        if (pitch - float(lowest) != pillar) continue;
        // It flares, glows while the note is held, and then fades.
        light += velocity * (3.0 * exp(-10.0 * age) + exp(-4.0 * max(age - held, 0.0)));
    }
    m.emission = 1.5 * light * mix(vec3(1.0, 0.08, 0.02), vec3(1.0, 0.6, 0.05), pillar / COUNT);
}
