// Raises a flat patch into hills, and lights each vertex.
#version 450

layout(binding = 0) uniform Frame { mat4 view_projection; } frame;
layout(push_constant) uniform Object { mat4 model; vec4 color; } object;

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 shade;

void main() {
  vec4 world = object.model * vec4(position, 1.0);
  vec2 phase = mat2(1.7, 0.9, -1.1, 2.1) * world.xy;
  vec2 swell = sin(phase);
  float height = swell.x * swell.y;
  vec2 slope = cos(phase) * swell.yx;
  float light = max(dot(normalize(vec3(-slope, 1.2)), vec3(-0.48, 0.6, 0.64)), 0.0);
  shade = mix(vec3(0.1, 0.45, 0.3), vec3(0.95, 0.85, 0.65), 0.5 + 0.5 * height) * (0.25 + 0.75 * light);
  world.z += 0.3 * height;
  gl_Position = frame.view_projection * world;
}
