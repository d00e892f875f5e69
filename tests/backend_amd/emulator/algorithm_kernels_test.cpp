// OpenCL kernels with control flow, memory, barriers and work across lanes.
#include <doctest/doctest.h>

#include "tests/backend_amd/emulator/opencl.h"

namespace scoria::amd {

TEST_CASE("clang's kernel of the Mandelbrot set") {
  check_vector_and_scalar(R"(
    float cx = id % 24 / 8.0f - 2, cy = id / 24 / 8.0f - 1, x = 0, y = 0;
    int n = 0;
    for (; n < 60 && x * x + y * y < 4; ++n) {
      float next = x * x - y * y + cx;
      y = FMA(2 * x, y, cy);
      x = next;
    }
    put(n); put(x); put(y);
  )");
}

TEST_CASE("clang's kernel of nested loops with breaks and early returns") {
  check_vector_and_scalar(R"(
    uint sum = 0;
    for (uint n = id + 2; n < id + 6; ++n) {
      if (n % 7 == 3) continue;
      for (uint x = n, steps = 0; x != 1; ++steps) {
        x = x & 1 ? 3 * x + 1 : x / 2;
        if (steps > 40 + me.u[0] % 8) break;
        if (x == 88) { put(sum); return; }
        sum += x ^ steps;
      }
    }
    put(~sum);
  )");
}

TEST_CASE("clang's kernel of a byte code interpreter") {
  check_vector_and_scalar(R"(
    global const uchar* code = (global const uchar*)me.l;
    uint a = id, b = 1;
    for (uint pc = 0; pc < 32; ++pc) {
      switch (code[pc] % 7) {
        case 0: a += b; break;
        case 1: b = a * 33 + pc; break;
        case 2: if (a & 1) ++pc; break;
        case 3: a ^= in[b % COUNT].u[1]; break;
        case 4: b = a % (b | 1);
        case 5: a = a >> 3 | a << 29; break;
        default: if (a % 13 == 0) pc = 32;
      }
    }
    put(a); put(b);
  )");
}

TEST_CASE("clang's kernel of a checksum from a constant table") {
  check_vector_and_scalar(R"(
    static constant uint table[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
      0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
    uint crc = ~0u;
    for (uint i = 0; i < 32; ++i) crc = crc >> 4 ^ table[(crc ^ me.u[i / 8] >> i % 8 * 4) & 15];
    put(crc);
  )");
}

TEST_CASE("clang's kernel of a cipher's rounds") {
  check_vector_and_scalar(R"(
    uint4 a = *(global const uint4*)me.u, b = *(global const uint4*)me.f, c = id, d = a.wzyx;
    #define MIX(x, y, z, n) x += y; z ^= x; z = z << n | z >> (32 - n);
    for (int round = 0; round < 10; ++round) {
      MIX(a, b, d, 16) MIX(c, d, b, 12) MIX(a, b, d, 8) MIX(c, d, b, 7)
      b = b.yzwx; c = c.zwxy; d = d.wxyz;
    }
    a ^= b + c + d;
    put(a.x); put(a.y); put(a.z); put(a.w);
  )");
}

TEST_CASE("clang's kernel of attracting bodies") {
  check_kernel(R"(
    #define POSITION(i) (float3)(in[i].u[0] % 1000, in[i].u[1] % 999, in[i].u[2] % 998)
    float3 own = POSITION(id), force = 0;
    for (uint other = 0; other < 24; ++other) {
      float3 d = POSITION(other) - own;
      float squared = FMA(d.x, d.x, FMA(d.y, d.y, FMA(d.z, d.z, 0.01f)));
      force += d * (1 / (squared * __builtin_sqrtf(squared)));
    }
    put(force.x); put(force.y); put(force.z);
  )");
}

TEST_CASE("clang's kernel of loads and stores of every width") {
  check_kernel(R"(
    global const uchar* from = (global const uchar*)&in[me.u[0] % (COUNT - 1)];
    uint at = me.u[1] % 64;
    put(from[at]); put(((global const char*)from)[at + 1]); put(((global const ushort*)from)[at / 2]);
    put(((global const short*)from)[at / 2 + 1]);
    global const ushort* halves = (global const ushort*)from;
    put(as_uint((ushort2)(halves[at / 2 + 3], halves[at / 4]))); put(as_uint((short2)(from[at / 3], (char)from[at / 5])));
    global uchar* to = (global uchar*)(results + 16 * COUNT) + (id * 7 % COUNT) * 80;
    *(global uint4*)to = ((global const uint4*)from)[at / 16];
    uint3 three = ((global const uint4*)from)[at / 16 + 1].xyz;
    ((global uint*)to)[4] = three.z; ((global uint*)to)[5] = three.x; ((global uint*)to)[6] = three.y;
    if (at & 1) ((global uint2*)to)[4] = ((global const uint2*)from)[at / 8];
    to[41 + at % 3] = me.u[2]; to[45 + at % 2] = me.u[2] >> 16;
    ((global ushort*)to)[24 + at % 2] = me.u[3]; ((global ushort*)to)[28 + at % 3] = me.u[3] >> 16;
  )");
}

TEST_CASE("clang's kernel that sorts a private array in scratch memory") {
  check_vector_and_scalar(R"(
    uint values[70];
    uchar ranks[70];
    for (uint i = 0; i < 70; ++i) {
      uint value = me.u[i % 4] * (i * i + 1), j = i;
      for (; j > 0 && j + 6 > i && values[j - 1] > value; --j) {
        values[j] = values[j - 1];
        ranks[j] = ranks[j - 1];
      }
      values[j] = value;
      ranks[j] = i;
    }
    for (uint i = 0; i < 4; ++i) { put(values[me.u[i] % 70]); put(ranks[me.l[i] % 70]); }
  )");
}

TEST_CASE("clang's kernel that indexes registers") {
  check_kernel(R"(
    uint16 table = (uint16)(*(global const uint4*)me.u, *(global const uint4*)me.f, *(global const uint8*)&in[0] + id);
    for (uint i = 0; i < 6; ++i) {
      table[in[i].u[0] % 16] += table[in[group + i].u[1] % 16];
      put(table[me.u[i % 4] % 16]);
    }
  )");
}

TEST_CASE("clang's kernel that spills") {
  check_kernel(R"(
    uint v[48];
    #pragma unroll
    for (uint i = 0; i < 48; ++i) v[i] = in[(id + i) % COUNT].u[i % 4];
    #pragma nounroll
    for (uint round = 0; round < 2 + id % 3; ++round) {
      #pragma unroll
      for (uint i = 0; i < 48; ++i) v[i] = v[i] * 5 + (v[(i * 7 + 3) % 48] ^ round);
    }
    #pragma unroll
    for (uint i = 0; i < 48; ++i) put(v[i]);
  )",
               "-DLIMITS='__attribute__((amdgpu_num_vgpr(24)))'");
}

TEST_CASE("clang's unoptimised kernel") {
  check_kernel(R"(
    uint a = me.u[0] % 1000 + 1, b = me.u[1] % 1000;
    while (b != 0) { uint rest = a % b; a = b; b = rest; }
    if (a > 1) put(a); else put(me.f[0] * me.f[1]);
  )",
               "-O0");
}

TEST_CASE("clang's kernel of pointers into any address space") {
  check_kernel(R"(
    uint own[4] = {1, id, 3, 4};
    generic uint* places[3] = {own, shared + 4 * local_id, (global uint*)(results + 8 * COUNT) + 4 * id};
    for (uint i = 0; i < 4; ++i) places[1][i] = i * id;
    for (uint i = 0; i < 6; ++i) places[me.u[i % 4] % 3][me.l[i / 2] % 4] += i + 1;
    for (uint i = 0; i < 4; ++i) put(own[i] * 1000 + shared[4 * local_id + i]);
  )");
}

TEST_CASE("clang's kernel of a tree reduction") {
  check_kernel(R"(
    local ulong* sums = (local ulong*)shared;
    sums[local_id] = me.l[0];
    for (uint step = SIZE / 2; step > 0; step /= 2) {
      barrier();
      if (local_id < step) sums[local_id] += sums[local_id + step];
    }
    barrier();
    put(sums[0]);
  )");
}

TEST_CASE("clang's kernel of a bitonic sort") {
  check_kernel(R"(
    shared[local_id] = me.u[0];
    shared[local_id + SIZE] = me.u[1];
    for (uint run = 2; run <= 2 * SIZE; run *= 2) {
      for (uint gap = run / 2; gap > 0; gap /= 2) {
        barrier();
        uint low = 2 * local_id - (local_id & (gap - 1)), a = shared[low], b = shared[low + gap];
        if ((a > b) == ((low & run) == 0)) { shared[low] = b; shared[low + gap] = a; }
      }
    }
    barrier();
    put(shared[local_id]); put(shared[local_id + SIZE]);
  )");
}

TEST_CASE("clang's kernel of a tiled matrix product") {
  check_kernel(R"(
    local float* a = (local float*)shared;
    local float* b = a + 128;
    uint row = local_id / 16, column = local_id % 16;
    float sum = 0;
    for (uint tile = 0; tile < 3; ++tile) {
      a[local_id] = (short)in[tile * SIZE + local_id].u[group];
      b[local_id] = (char)in[tile * SIZE + local_id].u[3];
      b[local_id + SIZE] = (char)in[tile * SIZE + local_id].u[2];
      barrier();
      for (uint k = 0; k < 16; ++k) sum = FMA(a[row * 16 + k], b[k * 16 + column], sum);
      barrier();
    }
    put(sum);
  )");
}

TEST_CASE("clang's kernel that passes every width through local memory") {
  check_kernel(R"(
    local uint4* quads = (local uint4*)shared;
    local ulong* pairs = (local ulong*)(shared + 512);
    local ushort* halves = (local ushort*)(shared + 2048);
    local char* bytes = (local char*)(shared + 3072);
    quads[local_id] = *(global const uint4*)me.u;
    pairs[3 * local_id] = me.l[0]; pairs[3 * local_id + 2] = me.l[1]; pairs[local_id + 384] = me.l[2]; pairs[local_id + 512] = me.l[3];
    halves[local_id] = me.u[0]; halves[local_id + SIZE] = me.u[1] >> 16;
    bytes[local_id] = me.u[2]; bytes[local_id + SIZE] = me.u[3] >> 16;
    barrier();
    uint other = me.u[0] % SIZE, third = me.u[1] % SIZE;
    uint4 quad = quads[other];
    put(quad.x - quad.w); put(quad.y ^ quad.z); put(quads[third].x + quads[third].y * quads[third].z);
    put(pairs[3 * other] - pairs[3 * other + 2]); put(pairs[third + 384] ^ pairs[third + 512]);
    put(halves[other]); put((short)halves[third + SIZE]); put(bytes[other]); put((uchar)bytes[third + SIZE]);
    put(as_uint((ushort2)(halves[third], halves[other + SIZE])));
  )");
}

TEST_CASE("clang's kernel of a histogram and other local atomics") {
  check_kernel(R"(
    local ulong* wide = (local ulong*)(shared + 64);
    shared[local_id] = local_id * 0x01234567u;
    barrier();
    __atomic_fetch_add(shared + me.u[0] % 16, 1, __ATOMIC_RELAXED);
    __atomic_fetch_sub(shared + 16 + id % 2, me.u[1], __ATOMIC_RELAXED);
    __atomic_fetch_min(shared + 20 + id % 4, me.u[2], __ATOMIC_RELAXED);
    __atomic_fetch_max((local int*)shared + 24 + id % 4, (int)me.u[2], __ATOMIC_RELAXED);
    __atomic_fetch_or(shared + 28 + id % 4, 1u << me.u[3], __ATOMIC_RELAXED);
    __atomic_fetch_xor(shared + 32 + id % 4, me.u[3], __ATOMIC_RELAXED);
    __atomic_fetch_add(wide + id % 4, me.l[0], __ATOMIC_RELAXED);
    __atomic_fetch_min((local long*)wide + 4 + id % 4, (long)me.l[1], __ATOMIC_RELAXED);
    barrier();
    put(shared[local_id]);
    uint expected = me.u[0] & 1 ? shared[local_id] : 5;
    put(__atomic_compare_exchange_n(shared + local_id, &expected, id, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    put(__atomic_fetch_and(shared + local_id, me.u[1], __ATOMIC_RELAXED));
    put(__atomic_exchange_n(shared + local_id, 9, __ATOMIC_RELAXED));
  )");
}

TEST_CASE("clang's kernel of global atomics") {
  check_kernel(R"(
    global ulong* wide = (global ulong*)(totals + 64);
    __atomic_fetch_add(totals + me.u[0] % 8, me.u[1], __ATOMIC_RELAXED);
    __atomic_fetch_sub(totals + 8 + id % 2, me.u[1], __ATOMIC_RELAXED);
    __atomic_fetch_max(totals + 12 + id % 4, me.u[2] - 7, __ATOMIC_RELAXED);
    __atomic_fetch_min((global int*)totals + 16 + id % 4, (int)me.u[2] / 3, __ATOMIC_RELAXED);
    __atomic_fetch_xor(totals + 20 + id % 4, me.u[3], __ATOMIC_RELAXED);
    __atomic_fetch_add(wide + id % 4, me.l[0], __ATOMIC_RELAXED);
    __atomic_fetch_max((global long*)wide + 4 + id % 4, (long)me.l[1] / 5, __ATOMIC_RELAXED);
    __atomic_fetch_add((global float*)totals + 24 + id % 3, (float)(id % 50), __ATOMIC_RELAXED);
    global ulong* own = results + 8 * COUNT + id;
    put(__atomic_exchange_n(own, me.l[2], __ATOMIC_RELAXED));
    put(__atomic_fetch_or(own, me.l[3], __ATOMIC_RELAXED));
    ulong expected = id & 1 ? me.l[2] | me.l[3] : 3;
    put(__atomic_compare_exchange_n(own, &expected, id, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    put(expected);
  )");
}

// LLVM turns an atomic at a uniform address into a scan of the wave and one atomic. Its DPP form has every kind of move
// between lanes, and runs with inactive lanes switched on.
TEST_CASE("clang's kernel that reduces atomics across the wave") {
  for (const char* options :
       {"-mllvm -amdgpu-atomic-optimizer-strategy=DPP", "-mllvm -amdgpu-atomic-optimizer-strategy=Iterative"}) {
    check_kernel(R"(
      if (me.u[0] % 3 != 0) {
        put(__atomic_fetch_add(totals, me.u[1], __ATOMIC_RELAXED));
        put(__atomic_fetch_max((global int*)totals + 1, (int)me.u[2] / 2 + (int)id, __ATOMIC_RELAXED));
        put(__atomic_fetch_add(totals + 2, 3, __ATOMIC_RELAXED));
      }
      __atomic_fetch_xor(totals + 3, me.u[3], __ATOMIC_RELAXED);
    )",
                 options);
  }
}

TEST_CASE("clang's kernel of ballots, shuffles and broadcasts") {
  check_kernel(R"(
    uint lane = id % WAVE, first = id - lane, x = me.u[0];
    #ifdef __AMDGCN__
    #define CHECK(instruction, source_lane) put((uint)(instruction))
    #if WAVE == 32
    put((ulong)__builtin_amdgcn_ballot_w32(x & 1));
    #else
    put(__builtin_amdgcn_ballot_w64(x & 1));
    #endif
    put(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)));
    #else
    #define CHECK(instruction, source_lane) put((int)(source_lane) < 0 ? 77 : in[first + (source_lane)].u[0])
    ulong ballot = 0;
    for (uint i = 0; i < WAVE; ++i) ballot |= (ulong)(in[first + i].u[0] & 1) << i;
    put(ballot);
    put(lane);
    #endif
    #define DPP(control, rows, banks) __builtin_amdgcn_update_dpp(77u, x, control, rows, banks, false)
    CHECK(__builtin_amdgcn_readfirstlane(x), 0);
    CHECK(__builtin_amdgcn_readlane(x, group * 9 + 4), group * 9 + 4);
    CHECK(__builtin_amdgcn_ds_bpermute(4 * (me.u[1] % 32), x), (lane & 32) + me.u[1] % 32);
    CHECK(__builtin_amdgcn_ds_permute(4 * ((lane + 5) % 32), x), (lane & 32) + (lane + 27) % 32);
    CHECK(__builtin_amdgcn_ds_swizzle(x, 0x801b), lane ^ 3);
    CHECK(__builtin_amdgcn_ds_swizzle(x, 0x403c), ((lane & 60) | 1) ^ 16);
    CHECK(DPP(0xb1, 15, 15), lane ^ 1);
    CHECK(DPP(0x103, 15, 15), lane % 16 < 13 ? lane + 3 : -1);
    CHECK(DPP(0x112, 5, 15), lane % 16 >= 2 && lane % 32 < 16 ? lane - 2 : -1);
    CHECK(DPP(0x125, 15, 6), (lane + 4) % 16 >= 8 ? (lane & 48) + (lane + 11) % 16 : -1);
    CHECK(DPP(0x140, 15, 15), lane ^ 15);
    CHECK(DPP(0x141, 15, 15), lane ^ 7);
    CHECK(DPP(0x159, 15, 15), (lane & 48) + 9);
    CHECK(DPP(0x16a, 15, 15), lane ^ 10);
    CHECK(__builtin_amdgcn_mov_dpp8(x, 007654321), (lane & 56) + (lane + 1) % 8);
    CHECK(__builtin_amdgcn_permlane16(0, x, 0x89abcdef, 0x01234567, false, false), lane ^ 15);
    CHECK(__builtin_amdgcn_permlanex16(0, x, 0x76543210, 0xfedcba98, false, false), lane ^ 16);
    #if WAVE == 64
    CHECK(__builtin_amdgcn_permlane64(x), lane ^ 32);
    #endif
  )");
}

}  // namespace scoria::amd
