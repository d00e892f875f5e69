// A texture in two tones, with a bright rim.
#version 450

layout(binding = 0) uniform Frame { mat4 view_projection; vec4 eye; } frame;
layout(binding = 1) uniform sampler2D base;
layout(push_constant) uniform Object { mat4 model; vec4 color; } object;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec3 normal = normalize(world_normal);
  vec3 albedo = mix(texture(base, uv).rgb, object.color.rgb, 0.6);
  float rim = 1.0 - abs(dot(normal, normalize(frame.eye.xyz - world_position)));
  color = vec4(albedo * mix(0.45, 1.0, smoothstep(-0.1, 0.1, normal.y)) + 0.3 * rim * rim, 1.0);
}
