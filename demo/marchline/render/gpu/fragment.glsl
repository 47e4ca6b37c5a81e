// Runs a pass as a fragment shader.
#include "loop_limit.glsl"
#if CHECKS_LOOPS
layout(early_fragment_tests) in;  // or the store would keep the mask from skipping pixels
#endif

// Leaves a pixel as it is. In a fragment shader the target's mask has done so already. That is the
// fastest way to skip work on llvmpipe, which runs both sides of every `if`.
#define SKIP_PIXEL

layout(location = 0) out vec4 firstResult;
layout(location = 1) out vec4 secondResult;  // a pass sets these if it has more targets
layout(location = 2) out vec4 thirdResult;

vec4 runPass(ivec2 pixel);

void main() {
    firstResult = runPass(ivec2(gl_FragCoord.xy));
    checkLoopLimit();
}
