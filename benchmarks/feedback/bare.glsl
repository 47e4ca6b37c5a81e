// The least that a Shadertoy pass needs round it. Its own text goes after this.
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 bareColor;

void mainImage(out vec4 color, in vec2 pixel);

void main() {
    mainImage(bareColor, gl_FragCoord.xy);
}
