// Blinn-Phong shading from four point lights.
#version 450

layout(binding = 0) uniform Frame {
  mat4 view_projection;
  vec4 eye;
  vec4 light_positions[4];
  vec4 light_colors[4];
} frame;
layout(push_constant) uniform Object { mat4 model; vec4 color; } object;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec3 normal = normalize(world_normal);
  vec3 to_eye = normalize(frame.eye.xyz - world_position);
  vec3 sum = 0.06 * object.color.rgb;
  for (int i = 0; i < 4; ++i) {
    vec3 to_light = frame.light_positions[i].xyz - world_position;
    float range = length(to_light);
    to_light /= range;
    float diffuse = max(dot(normal, to_light), 0.0);
    float specular = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 48.0);
    sum += frame.light_colors[i].rgb * diffuse * (object.color.rgb + specular) / (1.0 + 0.002 * range * range);
  }
  color = vec4(sum, 1.0);
}
