// A pixel's own ray, where the scouts cannot stand in for it. It starts where its scout left off.
#include "shading.glsl"
#include "neighbours.glsl"
#include "output.glsl"

float borrowedOpenness(Neighbours near, Hit hit) {
    // A scout that lands just in a crease finds it open, and would leave a bead. The darker count more.
    vec4 shares = near.solid * likeness(near, hit) / (0.1 + near.openness * near.openness);
    return (dot(shares, near.openness) + 1e-3) / (dot(shares, vec4(1.0)) + 1e-3);
}

vec4 runPass(ivec2 pixel) {
    Neighbours near = neighboursOf(pixel);
    if (near.verdict < WANTED) LEAVE;
    vec3 ray = normalize(rayThrough(vec2(pixel)));
    Hit hit = trace(eye, ray, near.start.x, 0.0, 0.0);
    hit.effort += near.start.y;
    vec3 p = eye + ray * min(hit.t, far);
    float size = footprint * hit.t;
    Loan loan = loanTo(hit, ray, near);
#if EXACT
    float reach = loan.trusted ? nearFieldOf(hit.normal, size) : shadows_reach;
    float clearance = min(sunClearanceAt(hit, p, size, reach).x, loan.trusted ? loan.clearance : 1.0);
    float openness = opennessAt(p, hit.normal);
#else
    float own = sunClearanceAt(hit, p, size, loan.trusted ? 0.0 : shadows_reach).x;
    float clearance = loan.trusted ? loan.clearance : own, openness = borrowedOpenness(near, hit);
#endif
    return written(exposed(withStars(shade(hit, p, ray, clearance, openness), ray)), pixel);
}
