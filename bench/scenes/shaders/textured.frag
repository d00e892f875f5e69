// One texture under one distant light.
#version 450

layout(binding = 1) uniform sampler2D base;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  float light = 0.3 + 0.7 * max(dot(normalize(world_normal), vec3(0.48, 0.6, 0.64)), 0.0);
  color = vec4(light * texture(base, uv).rgb, 1.0);
}
