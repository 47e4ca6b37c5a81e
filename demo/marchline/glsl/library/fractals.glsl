// The steps that fractals repeat. The bundled fractals and the hybrid's formulas are made of these,
// and of the folds in "space".

// Mirrors x to the side above `place`.
float foldAt(float x, float place) {
    return max(x, 2.0 * place - x);
}

// Folds in the mirrors of a tetrahedron, which bring each of its corners onto (1, 1, 1).
vec3 foldTetrahedral(vec3 p) {
    p.xy = max(p.xy, -p.yx);
    p.xz = max(p.xz, -p.zx);
    p.yz = max(p.yz, -p.zy);
    return p;
}

// Folds in all nine mirrors of a cube or an octahedron, which leaves x >= y >= z >= 0.
vec3 foldOctahedral(vec3 p) {
    p = abs(p);
    p.xy = vec2(max(p.x, p.y), min(p.x, p.y));
    p.xz = vec2(max(p.x, p.z), min(p.x, p.z));
    p.yz = vec2(max(p.y, p.z), min(p.y, p.z));
    return p;
}

// Enlarges space by `factor`, and leaves `center` where it is.
vec3 scaleAbout(vec3 p, float factor, vec3 center) {
    return factor * p - (factor - 1.0) * center;
}

// Turns space inside out in a sphere, whose squared radius is given. `stretch` is multiplied by
// the magnification.
vec3 invertSphere(vec3 p, float radius2, inout float stretch) {
    float gain = radius2 / (dot(p, p) + 1e-6);
    stretch *= gain;
    return gain * p;
}

// Squares a quaternion whose real part is x, and whose squared length is given.
vec4 squareQuaternion(vec4 z, float r2) {
    return vec4(2.0 * z.x * z.x - r2, 2.0 * z.x * z.yzw);
}

// The cosine and sine of four times an angle, from its own. Each is scaled by the radius, whose
// square is given, and the result by its fourth power.
vec2 quadrupleAngle(vec2 z, float r2) {
    float cosDouble = 2.0 * z.x * z.x - r2;
    return vec2(2.0 * cosDouble * cosDouble - r2 * r2, 4.0 * z.x * z.y * cosDouble);
}

// The Mandelbulb's power: raises the length of z, whose square is given, and multiplies its angles
// from and round the y axis. `gain` is the length to one power less. A constant 8 is fastest.
vec3 raiseSpherical(vec3 z, float r2, float power, out float gain) {
    float q2 = dot(z.xz, z.xz) + 1e-30;  // never 0, even on the axis
    vec2 polar, azimuth;
    if (power == 8.0) {
        // The double-angle formulas, three times over, replace all trigonometry.
        gain = r2 * r2 * (r2 * sqrt(r2));
        polar = quadrupleAngle(vec2(z.y * z.y - q2, 2.0 * z.y * sqrt(q2)), r2 * r2);
        azimuth = quadrupleAngle(vec2(z.z * z.z - z.x * z.x, 2.0 * z.z * z.x) / q2, 1.0);
    } else {
        vec2 angles = power * vec2(atan(sqrt(q2), z.y), atan(z.x, z.z + 1e-15));
        gain = pow(r2 + 1e-30, 0.5 * (power - 1.0));
        polar = gain * sqrt(r2) * vec2(cos(angles.x), sin(angles.x));
        azimuth = vec2(cos(angles.y), sin(angles.y));
    }
    return vec3(polar.y * azimuth.y, polar.x, polar.y * azimuth.x);
}
