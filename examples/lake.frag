// Moonlit crust, with lava in its cracks.
layout(location = 0) in vec3 world;
layout(location = 0) out vec4 color;

void main() {
  vec2 uv = mat2(0.27, 0.1, -0.1, 0.27) * world.xz;
  vec3 crust = texture(lava, uv).rgb;
  float facing_moon = crust.g - texture(lava, uv + 0.004 * MOON.xz).g;
  vec3 light = MOONLIGHT * max(0.5 + 22.0 * facing_moon, 0.1);
  color = expose(world, 0.016 * (0.3 + crust.b) * light + glow(crust.r));
}
