// A lower bound on the distance from a point outside a box to a shape inside it.

// `overshoot` leads to the point from the box's nearest point, where the distance is `there`. The
// shape keeps `margin` from the box's sides. The bound meets the distance at the box.
float fromOutside(vec3 overshoot, float there, float margin) {
    vec3 e = abs(overshoot);
    return sign(there) * sqrt(there * there + dot(e, e + 2.0 * margin));
}
