// Runs a pass as a fragment shader.

// Leaves a pixel as it is. In a fragment shader the target's mask has done so already. That is the
// fastest way to skip work on llvmpipe, which runs both sides of every `if`.
#define LEAVE

layout(location = 0) out vec4 passResult;
layout(location = 1) out vec4 passNote;  // these go to the target's other textures, if it has any
layout(location = 2) out vec4 passSecondNote;

vec4 runPass(ivec2 pixel);

void main() {
    passResult = runPass(ivec2(gl_FragCoord.xy));
}
