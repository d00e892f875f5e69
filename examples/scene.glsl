// What the demo's vertex and fragment shaders share. The program puts this before each of them.
#version 450

layout(binding = 0) uniform samplerCube rock;
layout(binding = 1) uniform sampler2D lava;

const vec3 EYE = vec3(0.0, 0.0, 4.2);
const vec3 MOON = normalize(vec3(-0.7, 0.7, 0.4));
const vec3 MOONLIGHT = vec3(0.8, 0.9, 1.2);
const float LAKE_LEVEL = -1.25;

// The eye looks along -z, and the horizon lies a little above the middle of the picture.
vec4 project(vec3 world) {
  vec3 p = world - EYE;
  return vec4(2.7 * 9.0 / 16.0 * p.x, -2.7 * p.y + 0.16 * p.z, -p.z - 1.0, -p.z);
}

// From black through red to yellow, as heat goes from 0 to 1.
vec3 glow(float heat) {
  float h2 = heat * heat;
  return vec3(4.0 * h2, 1.3 * h2 * h2, 0.15 * h2 * h2 * h2);
}

vec3 sky(vec3 direction) {
  float smoke = textureLod(rock, direction * vec3(2.0, 9.0, 1.0), 3.0).r;
  return vec3(0.004, 0.006, 0.018) + vec3(0.9, 0.16, 0.04) * (smoke - 0.6) * exp(-13.0 * abs(direction.y));
}

// What the eye sees of a point that gives off this light.
vec4 expose(vec3 world, vec3 light) {
  vec3 ray = world - EYE;
  vec3 hazy = mix(sky(normalize(ray)), light, exp(-0.0025 * max(dot(ray, ray) - 20.0, 0.0)));
  return vec4(1.0 - exp(-1.5 * hazy), 1.0);
}
