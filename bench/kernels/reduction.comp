// One pass of a sum: each workgroup adds its values as a tree in shared memory.
#version 450

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
layout(push_constant) uniform Parameters { uint count; };

shared float partial[gl_WorkGroupSize.x];

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint local = gl_LocalInvocationID.x;
  partial[local] = i < count ? values[i] : 0.0;
  barrier();

  for (uint stride = gl_WorkGroupSize.x / 2; stride > 0; stride >>= 1) {
    if (local < stride) partial[local] += partial[local + stride];
    barrier();
  }
  if (local == 0) sums[gl_WorkGroupID.x] = partial[0];
}
