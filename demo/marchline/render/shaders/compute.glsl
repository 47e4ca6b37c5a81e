// Runs a pass as a compute shader.
layout(local_size_x = 8, local_size_y = 8) in;

#define LEAVE(blank) return blank

layout(binding = 0) writeonly uniform image2D computeTarget;
uniform sampler2D computeSum;  // the target again, to add to
uniform bool computeAdds;
uniform ivec4 computeRegion;

vec4 runPass(ivec2 pixel);

void main() {
    ivec2 offset = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(offset, computeRegion.zw))) return;
    ivec2 pixel = computeRegion.xy + offset;
    vec4 result = runPass(pixel);
    if (computeAdds) result += texelFetch(computeSum, pixel, 0);
    imageStore(computeTarget, pixel, result);
}
