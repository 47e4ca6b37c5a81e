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
const int FIRST_LETTER = 3;
vec4 head = row(0), listsBox = row(1), listsGrid = row(2);
int letterCount = int(head.x), wholeShape = int(head.z), listed = min(letterCount, 64);

Letter posed(vec2 home, vec4 entry) {
    float index = entry.y, count = float(letterCount);
    float phase = radians(360.0) * (speed * t - stagger * index);
    vec3 flight = scatter * (2.0 * hash3(vec3(index, 1.0, 2.0)) - 1.0);
    Letter l;
    l.index = int(index);
    l.count = letterCount;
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

bool staysFlat() {
    return CUSTOM == 0 && scatter == 0.0 && sway == 0.0 && spin == 0.0;
}

// The way from the text's space into a letter's.
vec3 unturned(vec3 p, Letter l) {
    vec3 turn = radians(l.rotation);
    return staysFlat() ? p : rotateX(rotateY(rotateZ(p, turn.z), turn.y), turn.x);
}

vec3 extentOf(vec4 home) {
    return vec3(home.zw + max(weight, 0.0), 0.5 * depth);
}

// How far any letter strays from its box at rest, along each axis.
vec3 measureTravel() {
    vec3 most = vec3(0.0);
#if CUSTOM
    for (int slot = 0; slot < letterCount; slot++) {
        vec4 home = row(FIRST_LETTER + 2 * slot);
        Letter l = posed(home.xy, row(FIRST_LETTER + 2 * slot + 1));
        mat3 axes = mat3(1.0);
        for (int k = 0; k < 3; k++) axes[k] = abs(unturned(axes[k], l));
        vec3 reach = abs(l.position - vec3(home.xy, 0.0)) + l.scale * extentOf(home) * axes;
        if (l.scale > 1e-4) most = max(most, reach - extentOf(home));
    }
#else
    vec3 widest = extentOf(vec4(0.0, 0.0, head.y, listsGrid.w));
    float turned = sin(radians(min(abs(spin) + abs(sway), 90.0)));
    // A tumble moves no point further than the angle's arc, nor takes it out of its sphere.
    float tumbled = length(widest) * min(3.0 * radians(60.0) * abs(scatter), 1.0);
    most = turned * vec3(widest.z, 0.0, widest.x) + tumbled + SIZE * (abs(scatter) + vec3(0.0, abs(wave), 0.0));
#endif
    return most + max(weight, 0.0) * vec3(1.0, 1.0, 0.0);
}

vec3 travel = measureTravel();

// A point as one letter sees it.
struct Candidate {
    int slot, shape;
    vec3 p;
    float scale;
    float box;  // the distance to its box
};

Candidate candidateIn(int slot, vec3 p) {
    vec4 home = row(FIRST_LETTER + 2 * slot), entry = row(FIRST_LETTER + 2 * slot + 1);
    Letter l = posed(home.xy, entry);
    p = unturned(p - l.position, l) / max(l.scale, 1e-4);
    return Candidate(slot, int(entry.x), p, l.scale, l.scale > 1e-4 ? l.scale * box(p, extentOf(home)) : 1e9);
}

// The distance to the nearest letter, and its slot in the table. Any within `enough` will do.
// It tries those that rest nearest first, until the next is too far off to have come nearer.
float nearestLetter(vec3 p, float enough, out int nearest) {
    vec2 within = clamp(p.xy, listsBox.xy, listsBox.zw);
    vec2 cell = min(floor((within - listsBox.xy) * listsGrid.x), listsGrid.yz - 1.0);
    int list = FIRST_LETTER + 2 * letterCount + listed * int(cell.y * listsGrid.y + cell.x);
    float slack = distance(within, listsBox.xy + (cell + 0.5) / listsGrid.x), outside = distance(p.xy, within);
    float ahead = abs(p.z) - 0.5 * depth - travel.z, rest;
    // Among hidden letters, a bound this large casts no shadow, and spares a search of them all.
    float least = max(3.0 * SIZE, 0.5) + length(max(vec2(outside - length(travel.xy), ahead), 0.0));

    vec4 entry = row(list);
    Candidate next = candidateIn(nearest = int(entry.x), p);
    int tried = 0;
    bool isNear;
    do {
        // Never less than its box's, or the field would jump where the search starts to skip it.
        float d = max(next.scale * extrusion(next.shape, next.p), next.box);
        nearest = d < least ? next.slot : nearest;
        least = min(least, d);
        // Away from the letters, a bound that is nearly as large will do.
        float limit = least < enough ? -1e9 : least * clamp(0.98 - 0.03 * least / SIZE, 0.6, 1.0);
        do {
            float aside = length(vec2(outside, max(entry.y - slack, 0.0))) - length(travel.xy);
            rest = max(aside, ahead) > 0.0 ? length(max(vec2(aside, ahead), 0.0)) : -1e8;
            // If the list runs out, it goes through them all.
            if (++tried >= listed + letterCount) rest = 1e9;
            entry = row(list + min(tried, listed - 1));
            next = candidateIn(tried < listed ? int(entry.x) : min(tried - listed, letterCount - 1), p);
            isNear = rest < limit;
        } while (isNear && next.box >= least);
    } while (isNear);
    return min(least, rest);
}

float sdf(vec3 p) {
    // At rest it is one shape, which is quicker, and in which joined letters have no seams.
    if (staysFlat() && wave == 0.0 && reveal >= 1.0) return extrusion(wholeShape, p);
    int slot;
    return nearestLetter(p, -1e9, slot);
}

void surface(vec3 p, inout Material m) {
    int slot;
    nearestLetter(p, m.pixel, slot);
    Letter l = posed(row(FIRST_LETTER + 2 * slot).xy, row(FIRST_LETTER + 2 * slot + 1));
    m.color = l.color;
    m.emission = l.emission;
    m.roughness = 0.3;
}
