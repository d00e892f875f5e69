// Sphere tracing of three solids on a floor, with soft shadows.
#version 450

layout(binding = 0) uniform Frame { mat4 view_projection; vec4 eye; } frame;

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

const vec3 SUN = vec3(-0.48, 0.8, 0.36);
const float FAR = 14.0;

float smooth_min(float a, float b, float width) {
  float overlap = max(width - abs(a - b), 0.0) / width;
  return min(a, b) - 0.25 * width * overlap * overlap;
}

float distance_to_scene(vec3 p) {
  float ball = length(p - vec3(0.0, 0.9, 0.0)) - 0.8;
  float ring = length(vec2(length(p.xz - vec2(1.7, 0.6)) - 0.8, p.y - 0.3)) - 0.25;
  float box = length(max(abs(p - vec3(-2.0, 0.6, 0.3)) - 0.45, 0.0)) - 0.15;
  return min(min(p.y, box), smooth_min(ball, ring, 0.6));
}

vec3 normal_at(vec3 p) {
  const vec2 E = vec2(0.01, -0.01);
  return normalize(E.xyy * distance_to_scene(p + E.xyy) + E.yyx * distance_to_scene(p + E.yyx) +
                   E.yxy * distance_to_scene(p + E.yxy) + E.xxx * distance_to_scene(p + E.xxx));
}

float sunlight(vec3 p) {
  float light = 1.0;
  for (float t = 0.1; t < 2.5 && light > 0.0;) {
    float d = distance_to_scene(p + t * SUN);
    light = min(light, 5.0 * d / t);
    t += max(d, 0.1);
  }
  return max(light, 0.0);
}

void main() {
  vec3 direction = normalize(vec3(screen.x * 16.0 / 9.0, -screen.y - 0.45, -2.4));
  vec3 sky = mix(vec3(0.7, 0.75, 0.85), vec3(0.15, 0.3, 0.7), clamp(4.0 * direction.y, 0.0, 1.0));
  float t = 3.0;
  for (int i = 0; i < 48 && t < FAR; ++i) {
    float d = distance_to_scene(frame.eye.xyz + t * direction);
    if (d < 0.002 * t) break;
    t += d;
  }

  vec3 result = sky;
  if (t < FAR) {
    vec3 p = frame.eye.xyz + t * direction;
    vec3 normal = normal_at(p);
    vec3 albedo = mix(vec3(0.4), 0.45 + 0.4 * cos(p.x + vec3(0.0, 2.0, 4.0)), smoothstep(0.03, 0.08, p.y));
    float sun = max(dot(normal, SUN), 0.0) * sunlight(p);
    float gloss = pow(max(dot(reflect(direction, normal), SUN), 0.0), 32.0);
    result = mix((albedo + gloss) * sun + albedo * (0.15 + 0.1 * normal.y), sky, smoothstep(6.0, FAR, t));
  }
  color = vec4(sqrt(result), 1.0);
}
