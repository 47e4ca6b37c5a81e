// One shot's shapes flow into the next's: a true blend of their distance fields.
uniform vec3 sweep = vec3(0.0);  // [-1, 1] The way the change travels. Zero is everywhere at once.

float morph(vec3 p) {
    float along = dot(p, sweep);
    float lag = along * inversesqrt(1.0 + along * along);
    return clamp(handover - 2.0 * handover * (1.0 - handover) * lag, 0.0, 1.0);
}
