// A frame's place among those of a window, which builds on its last. A recording has no history.
uniform sampler2D pastCamera;  // see remember.glsl
uniform bool hasHistory;
uniform vec2 shotAndTime;

const float LONGEST_GAP = 0.25;  // seconds between frames; any more is a seek

// Which random numbers to use. A recording always uses the same, so that a still scene is still.
int sequence() {
    return hasHistory ? int(texelFetch(pastCamera, ivec2(0), 0).w) : 0;
}

// False after a cut or a seek.
bool followsLastFrame() {
    vec2 gap = shotAndTime - texelFetch(pastCamera, ivec2(4, 0), 0).zw;
    return hasHistory && gap.x == 0.0 && gap.y >= 0.0 && gap.y < LONGEST_GAP;
}
