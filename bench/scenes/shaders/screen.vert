// A rectangle that is already in clip space.
#version 450

layout(location = 0) in vec3 position;
layout(location = 0) out vec2 screen;

void main() {
  screen = position.xy;
  gl_Position = vec4(position, 1.0);
}
