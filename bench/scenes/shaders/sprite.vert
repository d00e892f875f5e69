// Sprites placed in pixels.
#version 450

layout(binding = 0) uniform Frame { mat4 view_projection; } frame;

layout(location = 0) in vec3 position;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_tint;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
  uv = in_uv;
  tint = in_tint;
  gl_Position = frame.view_projection * vec4(position, 1.0);
}
