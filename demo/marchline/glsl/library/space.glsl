// Ways to move, bend, repeat and fold space. Each takes p and returns the point to give a shape,
// as in box(moveTo(p, vec3(0, 1, 0)), size). Angles are in radians, and right-handed.

// Puts the shape's origin at `place`.
vec3 moveTo(vec3 p, vec3 place) {
    return p - place;
}

// Turns a flat shape anticlockwise, as in p.xy = turning(angle) * p.xy.
mat2 turning(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat2(c, -s, s, c);
}

// Turns a shape about any axis, as in turning(axis, angle) * p. Keep it in a global for speed.
mat3 turning(vec3 axis, float angle) {
    vec3 n = normalize(axis);
    mat3 crossing = mat3(0.0, -n.z, n.y, n.z, 0.0, -n.x, -n.y, n.x, 0.0);
    return mat3(cos(angle)) + sin(angle) * crossing + (1.0 - cos(angle)) * outerProduct(n, n);
}

// Turns the shape about the x axis.
vec3 rotateX(vec3 p, float angle) {
    return vec3(p.x, turning(angle) * p.yz);
}

// Turns the shape about the y axis.
vec3 rotateY(vec3 p, float angle) {
    return rotateX(p.yzx, angle).zxy;
}

// Turns the shape about the z axis.
vec3 rotateZ(vec3 p, float angle) {
    return vec3(turning(angle) * p.xy, p.z);
}

// Enlarges the shape. Multiply its distance by the same factor.
vec3 scaleBy(vec3 p, float factor) {
    return p / factor;
}

// Twists the shape about y, by `rate` for each unit of height. Divide by twistStretch.
vec3 twistY(vec3 p, float rate) {
    return rotateY(p, rate * p.y);
}

// The most that twistY stretches distances to a shape within `radius` of the y axis.
float twistStretch(float rate, float radius) {
    float halfShear = 0.5 * abs(rate) * radius;
    return halfShear + sqrt(1.0 + halfShear * halfShear);  // a shear's larger singular value
}

// Curls the shape's x axis up towards y, by `rate` for each unit. Divide by bendStretch.
vec3 bendX(vec3 p, float rate) {
    return rotateZ(p, rate * p.x);
}

// The most that bendX stretches distances to a shape within `radius` of the z axis.
float bendStretch(float rate, float radius) {
    return 1.0 + abs(rate) * radius;
}

// Shows the positive side on the negative side too, along each axis that is 1 in `axes`.
vec3 mirrorAxes(vec3 p, vec3 axes) {
    return mix(p, abs(p), axes);
}

// Repeats without end along each axis whose spacing is not 0. `cell` numbers the copy.
// Every repetition needs a shape that fits its cell and is symmetric across it, or nearly so.
vec3 repeatGrid(vec3 p, vec3 spacing, out vec3 cell) {
    cell = roundEven(p * (sign(spacing) / max(spacing, 1e-20)));
    return p - spacing * cell;
}

// Repeats only the cells from `first` to `last` on each axis.
vec3 repeatLimited(vec3 p, vec3 spacing, vec3 first, vec3 last, out vec3 cell) {
    repeatGrid(p, spacing, cell);
    cell = clamp(cell, first, last);
    return p - spacing * cell;
}

// Repeats a shape on the +x axis `count` times round y. `cell` runs from 0 to count - 1.
vec3 repeatPolar(vec3 p, int count, out float cell) {
    float wedge = radians(360.0) / float(count);
    float nearest = roundEven(atan(-p.z, p.x == 0.0 ? 1e-20 : p.x) / wedge);
    cell = nearest < 0.0 ? nearest + float(count) : nearest;
    return rotateY(p, nearest * wedge);
}

// Mirrors p onto the side of a plane through the origin that its unit normal faces.
vec3 foldPlane(vec3 p, vec3 normal) {
    return p - 2.0 * min(dot(p, normal), 0.0) * normal;
}

// Mirrors p back in across each face of a cube.
vec3 foldBox(vec3 p, float size) {
    return 2.0 * clamp(p, -size, size) - p;
}

// Inverts p in the outer sphere if it is inside, magnifying evenly within the inner one.
// `stretch` is multiplied by the magnification: start it at 1, and divide the distance by it.
vec3 foldSphere(vec3 p, float inner, float outer, inout float stretch) {
    float gain = outer * outer / clamp(dot(p, p), inner * inner, outer * outer);
    stretch *= gain;
    return gain * p;
}
