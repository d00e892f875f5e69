// The escape time of each pixel of the Mandelbrot set.
#version 450

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) writeonly buffer Image { uint iterations[]; };
layout(push_constant) uniform Parameters {
  uvec2 size;
  vec2 centre;
  float view_width;
  uint max_iterations;
};

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  if (pixel.x >= size.x || pixel.y >= size.y) return;

  vec2 c = centre + (vec2(pixel) - 0.5 * vec2(size)) * (view_width / float(size.x));
  vec2 z = vec2(0.0);
  uint n = 0;
  for (; n < max_iterations; ++n) {
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    if (dot(z, z) > 4.0) break;
  }
  iterations[pixel.y * size.x + pixel.x] = n;
}
