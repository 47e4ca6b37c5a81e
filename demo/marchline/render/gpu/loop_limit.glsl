// llvmpipe silently ends every loop once a run of a shader has made 65,535 turns in all. A last loop
// that then stops short gives that away.
#if CHECKS_LOOPS
#extension GL_ARB_shader_image_load_store : require
#extension GL_ARB_shading_language_420pack : require
layout(binding = 7) writeonly uniform image2D loopLimitFlag;
uniform int loopLimitTurns = 2;

void checkLoopLimit() {
    int turns = 0;
    do { turns++; } while (turns < loopLimitTurns);
    if (turns < loopLimitTurns) imageStore(loopLimitFlag, ivec2(0), vec4(1.0));
}
#else
void checkLoopLimit() {}
#endif
