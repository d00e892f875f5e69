// A lump of scoria, still glowing in its pores, over a lake of cooling lava. One ray is marched for each pixel.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) writeonly buffer Picture { uint pixels[]; };
layout(push_constant) uniform Parameters { uvec2 size; };

const vec3 EYE = vec3(0.0, 0.0, 4.2);
const vec3 MOON = normalize(vec3(-0.7, 0.7, 0.4));
const float LAKE_LEVEL = -1.25;
const float ROCK_BOUND = 1.25;

// Three numbers in [0, 1] for each cell of a grid.
vec3 random(vec3 cell) {
  uvec3 v = uvec3(ivec3(cell)) * 1664525u + 1013904223u;
  v += v.yzx * v.zxy;
  v ^= v >> 16;
  v += v.yzx * v.zxy;
  return vec3(v >> 8) / 16777216.0;
}

float noise(vec3 p) {
  vec3 cell = floor(p);
  vec3 t = smoothstep(0.0, 1.0, p - cell);
  float sum = 0.0;
  for (int i = 0; i < 8; ++i) {
    vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2);
    vec3 weight = mix(1.0 - t, t, corner);
    sum += weight.x * weight.y * weight.z * random(cell + corner).x;
  }
  return sum;
}

// The distance to the nearest gas bubble. Each corner of a grid has one, of random size.
float bubbles(vec3 p) {
  vec3 cell = floor(p);
  float nearest = 1.0;
  for (int i = 0; i < 8; ++i) {
    vec3 corner = cell + vec3(i & 1, (i >> 1) & 1, i >> 2);
    vec3 r = random(corner);
    nearest = min(nearest, distance(p, corner + 0.3 * (r.yzx - 0.5)) - 0.15 - 0.45 * r.x);
  }
  return nearest;
}

float lump(vec3 p) { return length(p) - 0.8 - 0.35 * noise(1.5 * p + 7.0); }

float rock(vec3 p) {
  const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
  vec3 q = TURN * p;
  return max(lump(p), max(-bubbles(4.5 * q) / 4.5, -bubbles(13.0 * TURN * q) / 13.0 - 0.008));
}

vec3 rock_normal(vec3 p) {
  vec3 gradient = vec3(0.0);
  for (int i = 0; i < 4; ++i) {
    vec3 corner = 2.0 * vec3(i & 1, i >> 1, (i ^ (i >> 1)) & 1) - 1.0;
    gradient += corner * rock(p + 0.003 * corner);
  }
  return normalize(gradient);
}

// From black through red to yellow, as heat goes from 0 to 1.
vec3 glow(float heat) {
  float h2 = heat * heat;
  return vec3(4.0 * h2, 1.3 * h2 * h2, 0.15 * h2 * h2 * h2);
}

vec3 shade_rock(vec3 p) {
  vec3 normal = rock_normal(p);
  float depth = max(-lump(p), 0.0);
  vec3 light = vec3(0.8, 0.9, 1.2) * max(dot(normal, MOON), 0.0) + vec3(1.8, 0.45, 0.1) * max(0.2 - normal.y, 0.0) + 0.08;
  return (0.06 + 0.12 * noise(40.0 * p)) * light * exp(-14.0 * depth) + glow(smoothstep(0.0, 0.3, depth));
}

vec3 sky(vec3 direction) {
  float smoke = noise(direction * vec3(4.0, 14.0, 4.0)) + 0.5 * noise(direction * vec3(11.0, 36.0, 11.0));
  return vec3(0.004, 0.006, 0.018) + vec3(0.35, 0.06, 0.015) * (0.4 + 0.6 * smoke) * exp(-14.0 * abs(direction.y));
}

// Plates of crust, with lava between them.
vec3 lake(vec3 p) {
  vec2 q = 1.4 * p.xz + 0.5 * vec2(noise(2.0 * p), noise(2.0 * p + 9.0));
  float nearest = 9.0, second = 9.0;
  for (int i = 0; i < 9; ++i) {
    vec2 cell = floor(q) + vec2(i % 3 - 1, i / 3 - 1);
    float d = distance(q, cell + random(vec3(cell, 0.0)).xy);
    second = min(second, max(d, nearest));
    nearest = min(nearest, d);
  }
  float grain = noise(14.0 * p);
  float heat = exp(-(8.0 + 10.0 * grain) * (second - nearest)) * (0.35 + 0.75 * noise(0.6 * p + 3.0));
  return vec3(0.012, 0.01, 0.012) * (0.3 + grain) + glow(heat);
}

vec3 trace(vec3 direction) {
  for (float t = length(EYE) - ROCK_BOUND; t < length(EYE) + ROCK_BOUND;) {
    vec3 p = EYE + t * direction;
    float outside = length(p) - ROCK_BOUND;
    float d = outside > 0.0 ? outside + 0.1 : rock(p);
    if (d < 0.001) return shade_rock(p);
    t += 0.8 * d;
  }
  if (direction.y >= 0.0) return sky(direction);
  float range = (LAKE_LEVEL - EYE.y) / direction.y;
  return mix(sky(direction), lake(EYE + range * direction), exp(-0.004 * range * range));
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(pixel, size))) return;

  vec2 screen = (vec2(pixel) + 0.5 - 0.5 * vec2(size)) / float(size.y);
  vec3 colour = trace(normalize(vec3(screen.x, -screen.y - 0.08, -1.35)));
  colour = pow(1.0 - exp(-1.5 * colour), vec3(1.0 / 2.2));
  pixels[pixel.y * size.x + pixel.x] = packUnorm4x8(vec4(colour, 1.0));
}
