// What a Shadertoy shader can count on. The engine's own code comes before the shader, out of
// reach of its macros, and keeps to long names.
#include "../post/srgb.glsl"

#define HW_PERFORMANCE 1
#define iGlobalTime iTime  // the site's earlier name, which saved shaders still use
uniform vec2 pictureSize;
vec3 iResolution = vec3(pictureSize, 1.0);
uniform vec3 iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;

uniform vec2 marchlineJitter;
uniform float marchlineWeight;

vec4 marchlineImage(vec2 marchlinePlace);

vec4 runPass(ivec2 pixel) {
    vec3 code = marchlineImage(vec2(pixel) + 0.5 + marchlineJitter).rgb;
    code = mix(clamp(code, 0.0, 1.0), vec3(0.0), isnan(code));
    return marchlineWeight * vec4(fromSrgb(code), 0.0);
}
