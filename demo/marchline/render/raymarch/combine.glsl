// How layers meet.

const float NO_SURFACE = 1e9;  // the distance to a layer that has none

// While this is set, the layers that may be glass have no surface, so that what is in them shows.
bool hidesGlass = false;

// Where the field is above this, a search among copies may settle for a bound that is above it too.
float exactWithin = NO_SURFACE;

// While a ray steps, a search may also tell how far it can go with the field above `exactWithin`.
// xyz: its direction, or 0; w: how fast that margin grows on the way.
vec4 heading = vec4(0.0);

// What is at a point: how far its surface is, what that is made of, and which layer it belongs to.
struct Surface {
    float distance;
    Material material;
    float layer;
};

Surface mixSurfaces(Surface a, Surface b, float share, float distance) {
    return Surface(distance, mixMaterials(a.material, b.material, share), share < 0.5 ? a.layer : b.layer);
}

// The lesser of a and b, rounded by a parabola where they are within `width`; and b's share of it.
vec2 smoothMinimum(float a, float b, float width) {
    if (width <= 0.0) return vec2(min(a, b), b < a);
    float share = clamp(0.5 + 0.5 * (a - b) / width, 0.0, 1.0);
    float minor = min(share, 1.0 - share);
    return vec2(min(a, b) - width * minor * minor, share);
}

// Union (1), subtraction (2) and intersection (3) are all a minimum, up to signs.
vec2 combined(int way, float below, float own, float width) {
    float side = way == 1 ? 1.0 : -1.0;
    return smoothMinimum(side * below, way == 3 ? -own : own, width) * vec2(side, 1.0);
}
