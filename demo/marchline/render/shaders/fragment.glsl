// Runs a pass as a fragment shader.

// Ends the pass for a pixel whose target holds `blank` already. On llvmpipe, which runs both sides
// of every `if`, a discard is the only way to skip work.
#define LEAVE(blank) discard

out vec4 passResult;

vec4 runPass(ivec2 pixel);

void main() {
    passResult = runPass(ivec2(gl_FragCoord.xy));
}
