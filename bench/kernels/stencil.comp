// One step of heat diffusion on a grid: a five-point stencil, clamped at the edges.
#version 450

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) readonly buffer Current { float current[]; };
layout(binding = 1) writeonly buffer Next { float next[]; };
layout(push_constant) uniform Parameters {
  ivec2 size;
  float rate;
};

float temperature(ivec2 cell) {
  cell = clamp(cell, ivec2(0), size - 1);
  return current[cell.y * size.x + cell.x];
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, size))) return;

  float centre = temperature(cell);
  float neighbours = temperature(cell + ivec2(-1, 0)) + temperature(cell + ivec2(1, 0)) +
                     temperature(cell + ivec2(0, -1)) + temperature(cell + ivec2(0, 1));
  next[cell.y * size.x + cell.x] = centre + rate * (neighbours - 4.0 * centre);
}
