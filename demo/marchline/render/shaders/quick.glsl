// Stand-ins for built-in functions, for a software renderer. They are as accurate as Mesa's, but have
// shorter chains of dependent operations, and those are what a march waits for. The polynomials are
// minimax fits, summed in pairs.

// x: the angle less its nearest multiple of pi; y: the sign that this takes from a sine or cosine.
vec2 quickReduced(float angle) {
    float turns = roundEven(angle * 0.318309886);
    float rest = (angle - turns * 3.140625) - turns * 9.67653590e-4;  // the first product is exact
    return vec2(rest, (int(turns) & 1) == 0 ? 1.0 : -1.0);
}

float quick_sin(float angle) {
    vec2 r = quickReduced(angle);
    float x = r.x * r.y, s = r.x * r.x;
    float sum = (-0.166666571 + 0.00833301729 * s) + (s * s) * (-1.9806615e-4 + 2.60005434e-6 * s);
    return clamp(x + (x * s) * sum, -1.0, 1.0);
}

float quick_cos(float angle) {
    vec2 r = quickReduced(angle);
    float s = r.x * r.x;
    float sum = (-0.499999323 + 0.0416639894 * s) + (s * s) * (-0.0013855927 + 2.31943825e-05 * s);
    return r.y + (r.y * s) * sum;
}

float quick_atan(float y, float x) {
    float across = abs(x) + 1e-37, up = abs(y), side = y < 0.0 ? -1.0 : 1.0;
    bool steep = up > across, behind = x < 0.0;
    float ratio = (steep ? across : up) / (steep ? up : across), s = ratio * ratio;
    float axis = side * (steep ? 1.57079633 : behind ? 3.14159265 : 0.0);
    float turn = ratio * (steep == behind ? side : -side);
    float sum = (-0.332965964 + 0.195182815 * s)
              + (s * s) * ((-0.119818726 + 0.0558059856 * s) - 0.012808305 * (s * s));
    return (axis + turn) + (turn * s) * sum;
}

float quick_atan(float slope) {
    return quick_atan(slope, 1.0);
}

// With a constant exponent, only one side of the choice is compiled.
float quick_pow(float x, float exponent) {
    int n = int(exponent);
    float x2 = x * x, x4 = x2 * x2;
    float product = (((n & 1) > 0 ? x : 1.0) * ((n & 2) > 0 ? x2 : 1.0))
                  * (((n & 4) > 0 ? x4 : 1.0) * ((n & 8) > 0 ? x4 * x4 : 1.0));
    return float(n & 15) == exponent ? product : pow(x, exponent);
}

// The same for vectors, each made from a shorter one.
#define QUICK_1(f, T, head, tail) T f(T a) { return T(f(a.head), f(a.tail)); }
#define QUICK_2(f, T, head, tail) T f(T a, T b) { return T(f(a.head, b.head), f(a.tail, b.tail)); }
#define QUICK_VECTORS(of, f) of(f, vec2, x, y) of(f, vec3, xy, z) of(f, vec4, xyz, w)
QUICK_VECTORS(QUICK_1, quick_sin)
QUICK_VECTORS(QUICK_1, quick_cos)
QUICK_VECTORS(QUICK_1, quick_atan)
QUICK_VECTORS(QUICK_2, quick_atan)
QUICK_VECTORS(QUICK_2, quick_pow)

// False, but the compiler cannot tell. See loops.py.
uniform bool quickNever;
