// Makes y the new x, z the new y and x the new z: a turn that costs nothing.

void formula(inout Orbit o) {
    o.z = o.z.yzx;
}
