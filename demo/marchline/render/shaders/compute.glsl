// Runs a pass as a compute shader.
layout(local_size_x = 8, local_size_y = 8) in;

#define LEAVE { computeLeaves = true; return vec4(0.0); }

layout(binding = 0) writeonly uniform image2D computeTarget;
layout(binding = 1) writeonly uniform image2D computeNotes;
layout(binding = 2) writeonly uniform image2D computeSecondNotes;
uniform sampler2D computeSum;  // the target again, to add to
uniform bool computeAdds;
uniform int computeNoteCount;
uniform ivec4 computeRegion;

bool computeLeaves = false;
vec4 passNote = vec4(0.0), passSecondNote = vec4(0.0);

vec4 runPass(ivec2 pixel);

void main() {
    ivec2 offset = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(offset, computeRegion.zw))) return;
    ivec2 pixel = computeRegion.xy + offset;
    vec4 result = runPass(pixel);
    if (computeLeaves) return;
    if (computeAdds) result += texelFetch(computeSum, pixel, 0);
    imageStore(computeTarget, pixel, result);
    if (computeNoteCount > 0) imageStore(computeNotes, pixel, passNote);
    if (computeNoteCount > 1) imageStore(computeSecondNotes, pixel, passSecondNote);
}
