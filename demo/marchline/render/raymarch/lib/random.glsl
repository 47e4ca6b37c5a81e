// Random numbers that depend only on the pixel and the sample, so that a frame is always the same.
uniform int sampleIndex, sampleCount;

const float PI = 3.14159265;

uint randomState;
uint sampleNumber;  // neighbours' samples are numbered in a row

float random() {
    // O'Neill's PCG, in its RXS-M-XS form.
    randomState = randomState * 747796405u + 2891336453u;
    uint word = ((randomState >> ((randomState >> 28) + 4u)) ^ randomState) * 277803737u;
    return float(((word >> 22) ^ word) >> 8) / 16777216.0;
}

vec2 random2() {
    return vec2(random(), random());
}

// A pixel's place along the Z-order curve, which keeps neighbours near in number.
uint mortonCode(ivec2 pixel) {
    uvec2 v = uvec2(pixel) & 0xFFFu;
    v = (v | v << 8) & 0x00FF00FFu;
    v = (v | v << 4) & 0x0F0F0F0Fu;
    v = (v | v << 2) & 0x33333333u;
    v = (v | v << 1) & 0x55555555u;
    return v.x | v.y << 1;
}

// `sequence` gives the same pixel and sample other numbers.
void seedRandom(ivec2 pixel, int sequence) {
    uint place = mortonCode(pixel) + uint(sequence) * 0x9E3779B9u;
    randomState = place * 2654435761u + uint(sampleIndex) * 0x85EBCA77u;
    randomState ^= uint(random() * 16777216.0);
    sampleNumber = place * uint(sampleCount) + uint(sampleIndex);
}

// For the choices at a path's turn. Those of the first two are spread evenly over samples and over
// neighbours, by a Kronecker sequence: Roberts's R2, and then the roots of 2, 5, 7 and 3.
vec3 stratified(int turn) {
    uvec3 steps = turn == 0 ? uvec3(3242174889u, 2447445414u, 1779033703u)
                            : uvec3(1013904243u, 2773480763u, 3144134277u);
    return turn < 2 ? vec3(sampleNumber * steps >> 8) / 16777216.0 : vec3(random2(), random());
}

vec3 onSphere(vec2 u) {
    float z = 1.0 - 2.0 * u.y, angle = 2.0 * PI * u.x;
    return vec3(sqrt(max(1.0 - z * z, 0.0)) * vec2(cos(angle), sin(angle)), z);
}

// Picks one of a stream of items by weight, with one random number, which it leaves fit for reuse.
bool replacesPick(float weight, inout float total, inout float u) {
    total += weight;
    float chance = weight / max(total, 1e-30);
    bool replaces = u < chance;
    u = replaces ? u / chance : min((u - chance) / (1.0 - chance), 0.999999);
    return replaces;
}
