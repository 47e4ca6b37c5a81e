// Which random numbers a frame uses. A recording always uses the same, so that a still scene is
// still. A window changes them, since it averages its frames.
uniform sampler2D pastCamera;  // see remember.glsl
uniform bool hasHistory;

int sequence() {
    return hasHistory ? int(texelFetch(pastCamera, ivec2(0), 0).w) : 0;
}
