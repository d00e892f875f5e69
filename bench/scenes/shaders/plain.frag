// One colour, brighter from above.
#version 450

layout(push_constant) uniform Object { mat4 model; vec4 color; } object;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = vec4(object.color.rgb * (0.6 + 0.4 * normalize(world_normal).y), 1.0); }
