// Scoria, lit by the moon and the lake, and still glowing in its pores.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 direction;
layout(location = 2) flat in mat2 turn;
layout(location = 0) out vec4 color;

float radius(vec3 towards) { return dot(texture(rock, towards).rgb, vec3(1.0, -1.0, 0.008)); }

void main() {
  const vec2 STEP = vec2(0.01, 0.0);
  vec3 slope = vec3(radius(direction + STEP.xyy), radius(direction + STEP.yxy), radius(direction + STEP.yyx));
  vec3 normal = normalize(direction - (slope - radius(direction)) / STEP.x);
  normal.xz = turn * normal.xz;

  vec3 stone = texture(rock, direction).rgb;
  vec3 light = MOONLIGHT * max(dot(normal, MOON), 0.0) + vec3(2.6, 0.4, 0.06) * max(0.2 - normal.y, 0.0) + 0.06;
  float heat = max(smoothstep(0.03, 0.17, stone.g), 0.7 * exp(-25.0 * abs(world.y - LAKE_LEVEL)));
  color = expose(world, (0.05 + 0.09 * stone.b) * light * exp(-22.0 * stone.g) + glow(heat));
}
