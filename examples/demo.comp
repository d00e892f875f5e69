// Paints the demo's textures. Layers 0 to 5 are a cube map of a lump of scoria: its radius, the depth of its pores,
// and its grain. Layer 6 is a tile of cooling lava: its heat, the height of its crust, and its grain.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, rgba16f) writeonly uniform image2DArray layers;

const float PLATES = 5.0;  // Along each side of the tile.

// Three numbers in [0, 1] for each cell of a grid.
vec3 random(vec3 cell) {
  uvec3 v = uvec3(ivec3(cell)) * 1664525u + 1013904223u;
  v += v.yzx * v.zxy;
  v ^= v >> 16;
  v += v.yzx * v.zxy;
  return vec3(v >> 8) / 16777216.0;
}

float noise(vec3 p, float period) {
  vec3 cell = floor(p);
  vec3 t = smoothstep(0.0, 1.0, p - cell);
  float sum = 0.0;
  for (int i = 0; i < 8; ++i) {
    vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2);
    vec3 weight = mix(1.0 - t, t, corner);
    sum += weight.x * weight.y * weight.z * random(mod(cell + corner + 0.5, period)).x;
  }
  return sum;
}

// How deep gas bubbles cut at a point. Each corner of a grid has one, of random size.
float pores(vec3 p) {
  vec3 cell = floor(p);
  float deepest = 0.0;
  for (int i = 0; i < 8; ++i) {
    vec3 corner = cell + vec3(i & 1, (i >> 1) & 1, i >> 2);
    vec3 r = random(corner);
    vec3 offset = p - corner - 0.3 * (r.yzx - 0.5);
    float radius = 0.25 + 0.4 * r.x;
    deepest = max(deepest, radius - dot(offset, offset) / radius);
  }
  return deepest;
}

vec3 rock(vec3 direction) {
  const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
  float radius = 0.75 + 0.4 * noise(1.4 * direction + 7.0, 64.0) + 0.07 * noise(4.0 * direction, 64.0);
  vec3 q = TURN * direction;
  float depth = max(pores(4.5 * q) / 4.5, pores(13.0 * TURN * q) / 13.0);
  return vec3(radius, depth, noise(45.0 * q, 64.0));
}

float tiled_noise(vec2 uv, float period, float seed) { return noise(vec3(uv * period, seed), period); }

// Plates of crust, with lava between them.
vec3 lava(vec2 uv) {
  vec2 q = PLATES * uv + 0.4 * vec2(tiled_noise(uv, 9.0, 0.0), tiled_noise(uv, 9.0, 4.0));
  float nearest = 9.0, second = 9.0;
  for (int i = 0; i < 9; ++i) {
    vec2 cell = floor(q) + vec2(i % 3 - 1, i / 3 - 1);
    float d = distance(q, cell + random(vec3(mod(cell + 0.5, PLATES), 0.0)).xy);
    second = min(second, max(d, nearest));
    nearest = min(nearest, d);
  }
  float grain = 0.6 * tiled_noise(uv, 40.0, 0.0) + 0.4 * tiled_noise(uv, 110.0, 0.0);
  float gap = exp(-(7.0 + 12.0 * grain) * (second - nearest));
  return vec3(gap * (0.35 + 0.75 * tiled_noise(uv, 3.0, 1.0)), 1.0 - gap + 0.25 * grain, grain);
}

vec3 cube_direction(int face, vec2 p) {
  float side = face % 2 == 0 ? 1.0 : -1.0;
  if (face < 2) return vec3(side, -p.y, -side * p.x);
  return face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  vec2 uv = (vec2(texel.xy) + 0.5) / vec2(imageSize(layers).xy);
  vec3 value = texel.z == 6 ? lava(uv) : rock(normalize(cube_direction(texel.z, 2.0 * uv - 1.0)));
  imageStore(layers, texel, vec4(value, 1.0));
}
