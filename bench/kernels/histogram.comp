// The luminance histogram of an RGBA8 image: counted per workgroup in shared memory, then added to the total.
#version 450

#define BINS 256
#define PIXELS_PER_THREAD 16
layout(local_size_x = BINS) in;

layout(binding = 0) readonly buffer Image { uint pixels[]; };
layout(binding = 1) buffer Histogram { uint bins[BINS]; };
layout(push_constant) uniform Parameters { uint count; };

shared uint local_bins[BINS];

uint luminance(uint rgba) {
  uint r = rgba & 0xff;
  uint g = (rgba >> 8) & 0xff;
  uint b = (rgba >> 16) & 0xff;
  return (77 * r + 150 * g + 29 * b) >> 8;
}

void main() {
  uint local = gl_LocalInvocationIndex;
  local_bins[local] = 0;
  barrier();

  uint first = gl_WorkGroupID.x * BINS * PIXELS_PER_THREAD + local;
  for (uint i = 0; i < PIXELS_PER_THREAD; ++i) {
    uint index = first + i * BINS;
    if (index < count) atomicAdd(local_bins[luminance(pixels[index])], 1);
  }
  barrier();

  if (local_bins[local] > 0) atomicAdd(bins[local], local_bins[local]);
}
