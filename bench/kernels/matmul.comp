// C = A * B for row-major matrices (A is m by k, B is k by n), one tile at a time through shared memory.
#version 450

#define TILE 16
layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Parameters {
  uint m;
  uint n;
  uint k;
};

shared float tile_a[TILE][TILE];
shared float tile_b[TILE][TILE];

void main() {
  uint row = gl_GlobalInvocationID.y;
  uint column = gl_GlobalInvocationID.x;
  uint x = gl_LocalInvocationID.x;
  uint y = gl_LocalInvocationID.y;

  float sum = 0.0;
  for (uint start = 0; start < k; start += TILE) {
    tile_a[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0;
    tile_b[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0.0;
    barrier();
    for (uint i = 0; i < TILE; ++i) sum += tile_a[y][i] * tile_b[i][x];
    barrier();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}
