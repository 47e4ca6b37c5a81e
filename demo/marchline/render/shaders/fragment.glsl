// Runs a pass as a fragment shader.

// Ends the pass and leaves the pixel as it is. On llvmpipe, which runs both sides of every `if`, a
// discard is the only way to skip work.
#define LEAVE discard

layout(location = 0) out vec4 passResult;
layout(location = 1) out vec4 passNote;  // these go to the target's other textures, if it has any
layout(location = 2) out vec4 passSecondNote;

vec4 runPass(ivec2 pixel);

void main() {
    passResult = runPass(ivec2(gl_FragCoord.xy));
}
