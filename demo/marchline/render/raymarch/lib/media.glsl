// Volumes, and fog that scatters light.
#include "lights.glsl"
#include "scatter.glsl"
#include "sky.glsl"

uniform float mediumStep;  // along camera rays near the target, as a share of the way there

const int MAX_MEDIUM_STEPS = 200;

struct Medium {
    vec4 light;      // as airBefore() gives it
    vec3 scattered;  // the share of the ray that it scatters
    vec3 position;   // one place where it does, chosen at random
    float anisotropy;
};

const Medium NO_MEDIUM = Medium(CLEAR, vec3(0.0), vec3(0.0), 0.0);

// Pi times Henyey and Greenstein's phase function, as brdf() is pi times the BRDF.
float phase(float cosine, float g) {
    float spread = 1.0 + g * g - 2.0 * g * cosine;
    return 0.25 * (1.0 - g * g) * inversesqrt(spread) / spread;
}

vec3 samplePhase(vec3 ray, float g, vec2 u) {
    // The inverse of its distribution, in a form that holds at g = 0 too.
    float v = 2.0 * u.y - 1.0, a = 1.0 + g * v;
    float cosine = (v + g * (1.5 + 0.5 * v * v) + g * g * v + 0.5 * g * g * g * (v * v - 1.0)) / (a * a);
    return basisAround(ray) * onSphere(vec2(u.x, 0.5 - 0.5 * cosine));
}

float mediumStepAt(float t) {
    float away = max(t / targetDistance, 1.0);
    return targetDistance * mediumStep * away * sqrt(away);
}

// How far it is to fog that some light shines on.
float distanceToBeams(vec3 p) {
    float d = SUN == 1 && sun_intensity > 0.0 ? 0.0 : HUGE;
#if LAMPS
    for (int i = 0; i < LAMPS; i++) d = min(d, distanceToCone(i, p));
#endif
    return d;
}

const vec2 WHOLE_RAY = vec2(0.0, HUGE);
const float STRIDE = 6.0;  // steps in one, where little should change

// The step from p, which is t along a ray. `stretch` is the part of the ray that is thought to hold
// the volumes. The rest is still sampled, so that a wisp there is noisy, but not lost.
float stepFrom(vec3 p, float t, vec2 stretch, Path path) {
    float step = mediumStepAt(t) * (path.blur > 0.1 ? 3.0 : 1.0), most = HUGE;
#if VOLUMES
    most = t >= stretch.y ? STRIDE * step : min(stretch.x - t, STRIDE * step);
#endif
#if BEAMS
    // Sunlit fog is the same all along, but for shadows, whose noise only the grid can remove.
    most = min(most, LAMPS == 0 && PATHS == 1 ? STRIDE * step : distanceToBeams(p));
    if (BOUNCES == 1) most = min(most, STRIDE * step);  // bounced light shines everywhere
#endif
    return max(step, most);
}

// Marches up to a hit. Every step is lit as if nothing cast shadows. Then one shadow ray, for a step
// and a light that are chosen by what they added, stands for them all. Nothing denoises what a mirror
// shows, so there a ray stands only for as much light as would hardly be missed.
Medium mediumBefore(Hit hit, Path path, vec3 sky, vec2 u, vec2 stretch) {
    vec3 from = hit.position - hit.ray * hit.t, inVolumes = vec3(0.0);
    Medium medium = Medium(CLEAR, vec3(0.0), from, 0.0);
    vec3 litAt = from;
    Light chosen = Light(sun_direction, vec3(0.0), 0.0, 0.0);
    vec2 totals = vec2(0.0), picks = vec2(u.y, random());
    float t = 0.0, end = path.isInside ? 0.0 : hit.t;
    int steps = 0;
    bool goesOn;
    do {
        vec3 unshadowed = vec3(0.0);
        float mayMiss = 0.005 / max(exposure, 1e-6) + 0.1 * strength(medium.light.rgb);
        totals.x = 0.0;
        do {
            float step = min(stepFrom(from + hit.ray * t, t, stretch, path), end - t);
            vec3 p = from + hit.ray * (t + u.x * step);
            Volume v = fieldVolume(p);
            float g = clamp(v.anisotropy, -0.95, 0.95), through = exp(-v.density * step);
            float way = medium.light.a * (v.density * step > 1e-3 ? (1.0 - through) / v.density : step);
            // Each step is seen through the air, as a surface is.
            vec4 air = airBefore(sky, t + u.x * step);
            vec3 own = way * air.a * v.density * max(v.color, 0.0);
            float fog = BEAMS == 1 ? way * air.a * fog_density * fog_scatter : 0.0;
            medium.light.rgb += way * (v.density * air.rgb + air.a * v.emission);
            inVolumes += own;
            medium.light.a *= through;
            for (int i = -SUN; i < LAMPS; i++) {
                Light light = sunLight();
#if LAMPS
                if (i >= 0) light = lampLight(max(i, 0), p, 0.5 * step);
#endif
                float cosine = dot(hit.ray, light.direction);
                vec3 added = light.color * (own * phase(cosine, g) + fog * phase(cosine, fog_anisotropy));
                unshadowed += added;
                if (replacesPick(strength(added), totals.x, picks.x)) {
                    chosen = light;
                    litAt = p;
                }
            }
#if BOUNCES || VOLUMES
            fog *= float(BOUNCES);
            medium.scattered += own + fog;
            if (replacesPick(strength(own + fog), totals.y, picks.y)) {
                medium.position = p;
                medium.anisotropy = strength(own) > fog ? g : fog_anisotropy;
            }
#endif
            t += step;
            goesOn = t < end && medium.light.a > 0.003 && ++steps < MAX_MEDIUM_STEPS;
        } while (goesOn && (PATHS == 1 || strength(path.throughput * unshadowed) < mayMiss));
        medium.light.rgb += unshadowed * sampleShadow(chosen, litAt, footprint * distance(litAt, eye));
    } while (PATHS == 0 && goesOn);
    if (medium.light.a <= 0.003) medium.light.a = 0.0;
#if VOLUMES
    // Ambient light comes from above. A volume dims it less than it does the sun, by scattering it on.
    vec3 up = vec3(0.0, 1.0, 0.0), ambient = inVolumes * ambientLight(up, 1.0 - bounceShare);
    float above = throughVolumes(medium.position, up, ambient == vec3(0.0) ? 0.0 : 0.3 * targetDistance, u.x);
    medium.light.rgb += ambient * sqrt(above);
#endif
    medium.scattered *= path.bounces > 0 ? bounceShare : 0.0;
    return medium;
}

// Turns a path where a medium scattered it. The hit becomes that place, which has no normal.
Path scatteredPath(Path path, Medium medium, inout Hit hit, vec2 u) {
    hit.size = footprint * max(distance(medium.position, eye), nearPlane());
    hit.position = medium.position;
    hit.normal = vec3(0.0);
    path.direction = samplePhase(hit.ray, medium.anisotropy, u);
    path.throughput = medium.scattered;
    path.bounces--;
    path.blur = 1.0;
    return path;
}
