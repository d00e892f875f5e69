// A mesh placed in the world.
#version 450

layout(binding = 0) uniform Frame { mat4 view_projection; } frame;
layout(push_constant) uniform Object { mat4 model; vec4 color; } object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 in_uv;
layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 uv;

void main() {
  vec4 world = object.model * vec4(position, 1.0);
  world_position = world.xyz;
  world_normal = mat3(object.model) * normal;
  uv = in_uv;
  gl_Position = frame.view_projection * world;
}
