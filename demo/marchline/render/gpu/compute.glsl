// Runs a pass as a compute shader.
#include "loop_limit.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#define SKIP_PIXEL { computeSkips = true; return vec4(0.0); }

layout(binding = 0) writeonly uniform image2D computeFirst;
layout(binding = 1) writeonly uniform image2D computeSecond;
layout(binding = 2) writeonly uniform image2D computeThird;
uniform sampler2D computeSum;  // the first target again, to add to
uniform bool computeAdds;
uniform int computeTargetCount;
uniform ivec4 computeRegion;

bool computeSkips = false;
vec4 secondResult = vec4(0.0), thirdResult = vec4(0.0);

vec4 runPass(ivec2 pixel);

void main() {
    ivec2 offset = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(offset, computeRegion.zw))) return;
    ivec2 pixel = computeRegion.xy + offset;
    vec4 result = runPass(pixel);
    checkLoopLimit();
    if (computeSkips) return;
    if (computeAdds) result += texelFetch(computeSum, pixel, 0);
    imageStore(computeFirst, pixel, result);
    if (computeTargetCount > 1) imageStore(computeSecond, pixel, secondResult);
    if (computeTargetCount > 2) imageStore(computeThird, pixel, thirdResult);
}
