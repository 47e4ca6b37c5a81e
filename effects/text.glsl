// Solid text in any font and script, bevelled, whose letters can move and take colours one by one.

#ifndef SIZE
#define SIZE 1.0  // the height of a capital
#define CUSTOM 0  // whether the author has a letter() function
#endif
#include "clock"
#include "noise"
#include "palette"
#include "shapes"
#include "space"
#include "_extrusion.glsl"

uniform float wave = 0.0;     // [0, 1] [constant] How far the letters bob, in letter heights.
uniform float sway = 0.0;     // [0, 90] [constant] How far they swing from side to side, in degrees.
uniform float speed = 0.5;    // [-2, 2] Bobs and swings in a second.
uniform float stagger = 0.1;  // [0, 0.5] How far each lags behind the one before, in turns.
uniform float spin = 0.0;     // [-360, 360] [constant] Turns each about its upright, in degrees.
uniform float scatter = 0.0;  // [0, 8] [constant] How far they have flown apart, in letter heights.
uniform float reveal = 1.0;   // [0, 1] [constant] The letters grow in turn as this goes from 0 to 1.

uniform vec3 color = vec3(0.95, 0.5, 0.12);      // The letters' colour.
uniform vec3 last_color = vec3(0.9, 0.05, 0.2);  // With a gradient, the last letter's.
uniform float gradient = 0.0;                    // [0, 1] How far the colour runs to last_color.
uniform float hues = 0.0;                        // [0, 1] How much of a rainbow runs along them.

struct Letter {
    int index;      // to read: in the order of reading, from 0 and without the spaces
    int count;      // to read
    int line;       // to read: from 0
    vec3 position;  // of its centre
    vec3 rotation;  // degrees about x, then y, then z
    float scale;
    vec3 color;
    vec3 emission;
};

#if CUSTOM
void letter(inout Letter l);
#endif

// The table's layout is in marchline/bake/lettering.py.
int letterCount() {
    return int(row(0).x);
}

int wholeShape() {
    return 1 + 2 * letterCount();
}

Letter posed(vec2 home, vec4 entry) {
    float index = entry.y, count = float(letterCount());
    float phase = radians(360.0) * (speed * t - stagger * index);
    vec3 flight = scatter * (2.0 * hash3(vec3(index, 1.0, 2.0)) - 1.0);
    Letter l;
    l.index = int(index);
    l.count = letterCount();
    l.line = int(entry.z);
    l.position = vec3(home, 0.0) + SIZE * (vec3(0.0, wave * sin(phase), 0.0) + flight);
    l.rotation = vec3(0.0, spin + sway * cos(phase), 0.0) + 60.0 * flight.yzx;
    l.scale = smoothstep(0.0, 2.0, reveal * (count + 1.0) - index);
    l.color = mix(color, last_color, gradient * index / max(count - 1.0, 1.0));
    l.color = mix(l.color, pow(rainbow(index / count), vec3(2.0)), hues);
    l.emission = vec3(0.0);
#if CUSTOM
    letter(l);
#endif
    return l;
}

// How far from its home a letter's centre can be.
float travel() {
    return CUSTOM == 1 ? 1e9 : SIZE * (abs(wave) + sqrt(3.0) * abs(scatter));
}

bool staysFlat() {
    return CUSTOM == 0 && scatter == 0.0 && sway == 0.0 && spin == 0.0;
}

Letter letterIn(int slot) {
    return posed(row(1 + 2 * slot).xy, row(2 + 2 * slot));
}

vec3 inLetter(vec3 p, Letter l) {
    vec3 turn = radians(l.rotation);
    return rotateX(rotateY(rotateZ(p - l.position, turn.z), turn.y), turn.x) / max(l.scale, 1e-4);
}

float boxDistance(vec3 p, int slot) {
    Letter l = letterIn(slot);
    vec3 extent = vec3(row(1 + 2 * slot).zw + max(weight, 0.0), 0.5 * depth);
    return l.scale > 1e-4 ? l.scale * box(inLetter(p, l), extent) : 1e9;
}

float letterDistance(vec3 p, int slot) {
    Letter l = letterIn(slot);
    float d = l.scale * extrusion(int(row(2 + 2 * slot).x), inLetter(p, l));
    // Never less than its box's, or the field would jump where the search starts to skip it.
    return max(d, boxDistance(p, slot));
}

// The first letter from this slot on, but for one, whose box is nearer than `limit`.
int nextCandidate(vec3 p, int slot, float limit, int except) {
    // Such a letter's home is within `range` of p, as seen from the front.
    float reach = length(vec2(row(0).z + 2.0 * max(weight, 0.0), 0.5 * depth)) + travel();
    float ahead = max(abs(p.z) - (staysFlat() ? 0.5 * depth : reach), 0.0);
    float range = reach + sqrt(max(limit * abs(limit) - ahead * ahead, 0.0));
    while (slot < letterCount() && (boxDistance(p, slot) >= limit || slot == except)) {
        // The letters lie in a chain, so if this one's home is far away, so are the next few.
        float slack = distance(p.xy, row(1 + 2 * slot).xy) - range;
        slot += 1 + int(clamp(slack / row(2 + 2 * slot).w, 0.0, 1e4));
    }
    return slot;
}

// The distance to the nearest letter, and its slot in the table. Any within `enough` will do.
float nearestLetter(vec3 p, float enough, out int nearest) {
    int guess = int(cellAt(wholeShape(), p.xy).w), slot = guess, next = 0;
    float least = 1e9;
    nearest = guess;
    while (slot < letterCount()) {
        float d = letterDistance(p, slot);
        if (d < least) {
            least = d;
            nearest = slot;
        }
        slot = nextCandidate(p, least < enough ? letterCount() : next, least, guess);
        next = slot + 1;
    }
    return least;
}

float sdf(vec3 p) {
    // At rest it is one shape, which is quicker, and in which joined letters have no seams.
    if (staysFlat() && wave == 0.0 && reveal >= 1.0) return extrusion(wholeShape(), p);
    int slot;
    return nearestLetter(p, -1e9, slot);
}

void surface(vec3 p, inout Material m) {
    int slot;
    nearestLetter(p, m.pixel, slot);
    Letter l = letterIn(slot);
    m.color = l.color;
    m.emission = l.emission;
    m.roughness = 0.3;
}
