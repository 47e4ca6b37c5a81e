// Stand-ins for built-in functions, for a software renderer. They are as accurate as Mesa's, but have
// shorter chains of dependent operations, and those are what a march waits for. The polynomials are
// minimax fits, summed in pairs.

// x: the angle less its nearest multiple of pi; y: the sign that this takes from a sine or cosine.
vec2 fastReduced(float angle) {
    float turns = roundEven(angle * 0.318309886);
    float rest = (angle - turns * 3.140625) - turns * 9.67653590e-4;  // the first product is exact
    return vec2(rest, (int(turns) & 1) == 0 ? 1.0 : -1.0);
}

float fast_sin(float angle) {
    vec2 r = fastReduced(angle);
    float x = r.x * r.y, s = r.x * r.x;
    float sum = (-0.166666571 + 0.00833301729 * s) + (s * s) * (-1.9806615e-4 + 2.60005434e-6 * s);
    return clamp(x + (x * s) * sum, -1.0, 1.0);
}

float fast_cos(float angle) {
    vec2 r = fastReduced(angle);
    float s = r.x * r.x;
    float sum = (-0.499999323 + 0.0416639894 * s) + (s * s) * (-0.0013855927 + 2.31943825e-05 * s);
    return r.y + (r.y * s) * sum;
}

float fast_atan(float y, float x) {
    float across = abs(x) + 1e-37, up = abs(y), side = y < 0.0 ? -1.0 : 1.0;
    bool steep = up > across, behind = x < 0.0;
    float ratio = (steep ? across : up) / (steep ? up : across), s = ratio * ratio;
    float axis = side * (steep ? 1.57079633 : behind ? 3.14159265 : 0.0);
    float turn = ratio * (steep == behind ? side : -side);
    float sum = (-0.332965964 + 0.195182815 * s)
              + (s * s) * ((-0.119818726 + 0.0558059856 * s) - 0.012808305 * (s * s));
    return (axis + turn) + (turn * s) * sum;
}

float fast_atan(float slope) {
    return fast_atan(slope, 1.0);
}

// With a constant exponent, only one side of the choice is compiled.
float fast_pow(float x, float exponent) {
    int n = int(exponent);
    float x2 = x * x, x4 = x2 * x2;
    float product = (((n & 1) > 0 ? x : 1.0) * ((n & 2) > 0 ? x2 : 1.0))
                  * (((n & 4) > 0 ? x4 : 1.0) * ((n & 8) > 0 ? x4 * x4 : 1.0));
    return float(n & 15) == exponent ? product : pow(x, exponent);
}

// The same for vectors, each made from a shorter one.
#define FAST_1(f, T, head, tail) T f(T a) { return T(f(a.head), f(a.tail)); }
#define FAST_2(f, T, head, tail) T f(T a, T b) { return T(f(a.head, b.head), f(a.tail, b.tail)); }
#define FAST_VECTORS(of, f) of(f, vec2, x, y) of(f, vec3, xy, z) of(f, vec4, xyz, w)
FAST_VECTORS(FAST_1, fast_sin)
FAST_VECTORS(FAST_1, fast_cos)
FAST_VECTORS(FAST_1, fast_atan)
FAST_VECTORS(FAST_2, fast_atan)
FAST_VECTORS(FAST_2, fast_pow)

// False, but the compiler cannot tell. See loops.py.
uniform bool fastNever;
