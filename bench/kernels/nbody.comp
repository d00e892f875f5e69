// Accelerates each body by the softened gravity of all the others.
#version 450

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };  // Position, and mass in w.
layout(binding = 1) buffer Velocities { vec4 velocities[]; };
layout(push_constant) uniform Parameters {
  uint count;
  float time_step;
  float softening;
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;

  vec3 position = bodies[i].xyz;
  vec3 acceleration = vec3(0.0);
  for (uint j = 0; j < count; ++j) {
    vec4 other = bodies[j];
    vec3 offset = other.xyz - position;
    float inverse_distance = inversesqrt(dot(offset, offset) + softening);
    acceleration += offset * (other.w * inverse_distance * inverse_distance * inverse_distance);
  }
  velocities[i].xyz += acceleration * time_step;
}
