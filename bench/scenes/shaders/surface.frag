// Two textures, and fog.
#version 450

layout(binding = 1) uniform sampler2D base;
layout(binding = 2) uniform sampler2D stains;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 FOG = vec3(0.75, 0.8, 0.9);

void main() {
  vec3 albedo = texture(base, uv).rgb * texture(stains, 0.7 * uv).rgb;
  float light = 0.85 + dot(world_normal, vec3(0.1, 0.25, 0.2));
  color = vec4(mix(albedo * light, FOG, clamp(-world_position.z / 100.0, 0.0, 1.0)), 1.0);
}
