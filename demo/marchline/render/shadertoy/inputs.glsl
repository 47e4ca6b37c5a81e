// What a Shadertoy shader can count on. CHANNEL0 to CHANNEL3 are the types of its samplers.
#include "../post/srgb.glsl"

uniform CHANNEL0 iChannel0;
uniform CHANNEL1 iChannel1;
uniform CHANNEL2 iChannel2;
uniform CHANNEL3 iChannel3;
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iDate;

uniform vec2 resolution;
uniform vec4 viewport;
uniform vec4 marchlineMouse;     // in shares of the picture
uniform vec4 marchlineChannels;  // 1 for each that is not empty
uniform vec2 marchlineJitter;

vec3 marchlineSize(sampler2D texels) { return vec3(textureSize(texels, 0), 1.0); }
vec3 marchlineSize(samplerCube texels) { return vec3(textureSize(texels, 0), 1.0); }
vec3 marchlineSize(sampler3D texels) { return vec3(textureSize(texels, 0)); }

#if IS_CUBE
// Its six faces are stacked in one target.
vec3 iResolution = vec3(resolution.xx, 1.0);
vec2 marchlineShift = vec2(0.0, -resolution.x * floor(gl_FragCoord.y / resolution.x));
#else
vec3 iResolution = vec3(resolution, 1.0);
vec2 marchlineShift = marchlineJitter - viewport.xy;
#endif
vec4 iMouse = marchlineMouse * iResolution.xyxy;
vec3 iChannelResolution[4] = vec3[](
    marchlineChannels.x * marchlineSize(iChannel0), marchlineChannels.y * marchlineSize(iChannel1),
    marchlineChannels.z * marchlineSize(iChannel2), marchlineChannels.w * marchlineSize(iChannel3));

// The site's aid to debugging, which marks pixels in its editor.
void st_assert(bool holds) {}
void st_assert(bool holds, int color) {}
