// The 32-bit MurmurHash3 of each 16-byte key, repeated with each hash as the next seed.
#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uvec4 keys[]; };
layout(binding = 1) writeonly buffer Hashes { uint hashes[]; };
layout(push_constant) uniform Parameters {
  uint count;
  uint rounds;
};

uint rotate_left(uint x, uint bits) { return (x << bits) | (x >> (32 - bits)); }

uint murmur3(uvec4 key, uint seed) {
  uint h = seed;
  for (int i = 0; i < 4; ++i) {
    h ^= rotate_left(key[i] * 0xcc9e2d51u, 15) * 0x1b873593u;
    h = rotate_left(h, 13) * 5 + 0xe6546b64u;
  }
  h ^= 16;
  h = (h ^ (h >> 16)) * 0x85ebca6bu;
  h = (h ^ (h >> 13)) * 0xc2b2ae35u;
  return h ^ (h >> 16);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;

  uvec4 key = keys[i];
  uint hash = 0;
  for (uint r = 0; r < rounds; ++r) hash = murmur3(key, hash);
  hashes[i] = hash;
}
