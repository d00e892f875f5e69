// Kernels that ocloc compiles for Tiger Lake and clang for the host. tests/outside/opencl_host.h says what they see.
// KERNEL takes a name and a SIMD width. The host has no OpenCL library, so ON_GPU gives each side its own words.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
#define INLINE static inline __attribute__((always_inline))
#define OVERLOAD INLINE __attribute__((overloadable))
typedef struct { uint u[4]; ulong l[4]; float f[4]; ulong d[4]; half h[8]; } Item;
OVERLOAD ulong bits(int x) { return (uint)x; }
OVERLOAD ulong bits(uint x) { return x; }
OVERLOAD ulong bits(long x) { return x; }
OVERLOAD ulong bits(ulong x) { return x; }
OVERLOAD ulong bits(half x) { return x != x ? 0x7e00 : as_ushort(x); }
OVERLOAD ulong bits(float x) { return x != x ? 0x7fc00000 : as_uint(x); }
#define put(x) (results[result_count++ * COUNT + id] = bits(x))
#define me in[id]
#define BUFFERS global ulong* restrict results, global const Item* restrict in, global uint* restrict totals

#ifdef HOST
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#define KERNEL(name, width) void name(BUFFERS, uint id, local uint* shared, void (*wait)(ulong), ulong waiter) { \
  uint local_id = id % SIZE, group = id / SIZE, result_count = 0;
#define BARRIER wait(waiter)
#define ON_GPU(gpu, host) (host)
#define ATOMIC(operation, p, x) __atomic_fetch_##operation(p, x, __ATOMIC_RELAXED)
#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define fmin min
#define fmax max
#define fma __builtin_elementwise_fma
#define fabs __builtin_elementwise_abs
#define floor __builtin_elementwise_floor
#define ceil __builtin_elementwise_ceil
#define trunc __builtin_elementwise_trunc
#define rint __builtin_elementwise_roundeven
#define add_sat __builtin_elementwise_add_sat
#define sub_sat __builtin_elementwise_sub_sat
#define popcount __builtin_popcount
#define rotate __builtin_rotateleft32
#else
#define KERNEL(name, width) \
  kernel __attribute__((reqd_work_group_size(SIZE, 1, 1), intel_reqd_sub_group_size(width))) void name(BUFFERS) { \
  local uint shared[1024] __attribute__((aligned(16))); \
  uint local_id = get_local_id(0), group = get_group_id(0), id = group * SIZE + local_id, result_count = 0;
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ON_GPU(gpu, host) (gpu)
#define ATOMIC(operation, p, x) atomic_##operation(p, x)
#endif
#define END }

KERNEL(products, 32)
  uint a = me.u[0], b = me.u[1], c = me.u[2];
  put(a + b); put(1000 - c); put(a * b); put(b * c + a); put((uint)((ulong)a * c >> 32));
  put((int)((long)(int)a * (int)b >> 32)); put(a / 7); put((int)b / 1000);
END

KERNEL(quotients, 8)
  uint a = me.u[0], b = me.u[1];
  put(a / (b | 1)); put(b % (a | 2)); put((int)a / (((int)b >> 3) * 4 + 2)); put((int)a % (((int)b >> 9) * 4 + 2));
END

KERNEL(saturation, 16)
  uint a = me.u[0], b = me.u[1];
  put(add_sat(a, b)); put(sub_sat(a, b)); put(add_sat((int)a, (int)b)); put(sub_sat((int)a, (int)b));
  put(ON_GPU(hadd(a, b), (uint)(((ulong)a + b) >> 1))); put(ON_GPU(abs((int)a), (int)a < 0 ? -a : a));
END

KERNEL(shifts, 16)
  uint a = me.u[0], b = me.u[1], c = me.u[2];
  put(a << b); put(a >> c); put((int)a >> b); put(a & ~b); put(~(a ^ c)); put(~a | c); put((int)(b << 4) >> 21);
  put(rotate(a, b)); put(popcount(c)); put(ON_GPU(clz(a), a ? __builtin_clz(a) : 32u));
  put(ON_GPU(ctz(b), b ? __builtin_ctz(b) : 32u));
END

KERNEL(comparisons, 32)
  uint a = me.u[0], b = me.u[1], c = me.u[2];
  int x = a, y = b;
  put(a < b); put(x >= y); put(x > -1000 ? b : c); put((a < b && x > (int)c) || c == 0 ? a : ~b);
  put(min(a, b)); put(max(x, y)); put((a < c) != (y < x));
END

KERNEL(long_sums, 16)
  ulong a = me.l[0], b = me.l[1];
  put(a + b); put(a - b); put(a * b); put((long)(int)me.u[0] * (int)me.u[1] + b); put(a < b); put((long)a > (long)b);
END

KERNEL(long_shifts, 8)
  ulong a = me.l[0];
  uint n = me.u[0];
  put(a << n); put(a >> n); put((long)a >> n); put(min((long)a, (long)me.l[1])); put(a & -256L);
END

KERNEL(narrow_integers, 16)
  global const ushort* p = (global const ushort*)me.u;
  ushort a = p[0], b = p[3];
  put((ushort)(a + b)); put((ushort)((uint)a * b)); put((short)((short)a >> (b & 15))); put((short)a < (short)b);
  put((char)a * (char)b); put((uchar)b / ((uchar)a | 1));
  uchar4 v = as_uchar4(me.u[1]), w = as_uchar4(me.u[2]);
  put(as_uint(v + w)); put(v.x * w.x + v.y * w.y + v.z * w.z + v.w * w.w + me.u[3]);
END

KERNEL(floats, 32)
  float a = me.f[0], b = me.f[1], c = me.f[2];
  put(a + b); put(3.5f - c); put(-a * fabs(b)); put(fma(a, b, c)); put(fma(-b, 1.25f, -a));
  put(floor(a)); put(ceil(b)); put(trunc(c)); put(rint(a));
END

KERNEL(float_comparisons, 16)
  float a = me.f[0], b = me.f[1], c = me.f[2];
  put(a < b); put(b >= c); put(a == c); put(b != c); put(!(a > c)); put(a > c ? -b : fabs(a));
  // Adding 0 hides the sign of a zero, which the host's minimum leaves open.
  put(fmin(a, b) + 0); put(fmax(b, c) + 0); put(fmin(fmax(a * b, 0.0f), 1.0f) + 0);
END

KERNEL(functions, 16)
  float x = me.u[0] % 64 + 1, angle = me.u[1] % 7;
  #define NEAR(gpu, host) put((int)(ON_GPU(gpu, host) * 64 + 0.37f))
  NEAR(native_sqrt(x), __builtin_sqrtf(x)); NEAR(native_rsqrt(x), 1 / __builtin_sqrtf(x)); NEAR(native_recip(x), 1 / x);
  NEAR(native_log2(x), __builtin_log2f(x)); NEAR(native_exp2(x / 16), __builtin_exp2f(x / 16));
  NEAR(native_sin(angle), __builtin_sinf(angle)); NEAR(native_cos(angle), __builtin_cosf(angle));
END

KERNEL(halves, 16)
  half a = me.h[0], b = me.h[3];
  put((half)(a + b)); put((half)(-b * fabs(a))); put((half)(a * 2.5h)); put(a < b); put((half)(short)me.u[0]);
  put((half)me.f[0]); put((float)b);
END

KERNEL(conversions, 8)
  float f = me.f[0];
  put((float)me.u[0]); put((float)(int)me.u[1]); put((float)me.l[0]); put((float)(uchar)me.u[2]);
  put(fabs(f) < 0x1p31f ? (int)f : 0); put(f > -1 && f < 0x1p32f ? (uint)f : 0);
  put(ON_GPU(convert_uchar_sat((int)me.u[3]), (uchar)min(max((int)me.u[3], 0), 255)));
END

KERNEL(mandelbrot, 32)
  float cx = id % 24 * 0.125f - 2, cy = id / 24 * 0.125f - 1, x = 0, y = 0;
  int n = 0;
  for (; n < 20 && x * x + y * y < 4; ++n) {
    float next = x * x - y * y + cx;
    y = fma(2 * x, y, cy);
    x = next;
  }
  put(n); put(x); put(y);
END

KERNEL(nested_loops, 16)
  uint sum = 0;
  for (uint n = id + 2; n < id + 5; ++n) {
    if (n % 8 == 3) continue;
    for (uint x = n, steps = 0; x != 1; ++steps) {
      x = x & 1 ? 3 * x + 1 : x / 2;
      if (steps > 12 + me.u[0] % 8) break;
      if (x == 88) { put(sum); return; }
      sum += x ^ steps;
    }
  }
  put(~sum);
END

KERNEL(byte_code, 8)
  global const uchar* code = (global const uchar*)me.l;
  uint a = id, b = 1;
  for (uint pc = 0; pc < 12; ++pc) {
    switch (code[pc] % 8) {
      case 0: a += b; break;
      case 1: b = a * 33 + pc; break;
      case 2: if (a & 1) ++pc; break;
      case 3: a ^= in[b % 256].u[1]; break;
      case 4: b = a - b;
      case 5: a = a >> 3 | a << 29; break;
      default: if (a % 16 == 0) pc = 32;
    }
  }
  put(a); put(b);
END

KERNEL(branches, 32)
  if (me.u[0] & 1) {
    if (me.u[1] & 2) results[id] = me.l[0]; else ATOMIC(add, totals + id % 16, me.u[2]);
  } else if (group == 1) {
    results[COUNT + id] = in[me.u[3] % 256].l[1];
  }
END

KERNEL(uniform_loop, 16)
  uint sum = id;
  for (uint i = 0; i < in[group].u[0] % 8 + 2; ++i) sum = sum * in[group + i].u[1] + in[i].u[2];
  put(sum);
END

KERNEL(cipher, 16)
  uint a = me.u[0], b = me.u[1], c = id, d = me.u[3];
  #define MIX(x, y, z, n) x += y; z ^= x; z = z << n | z >> (32 - n);
  for (uint round = 0; round < 2 + group; ++round) {
    MIX(a, b, d, 16) MIX(c, d, b, 12) MIX(a, b, d, 8) MIX(c, d, b, 7)
  }
  put(a); put(b); put(c); put(d);
END

KERNEL(access_widths, 16)
  global const uchar* from = (global const uchar*)&in[me.u[0] % 256];
  uint at = me.u[1] % 64;
  put(from[at]); put(((global const char*)from)[at + 1]); put(((global const short*)from)[at / 2]);
  global uchar* to = (global uchar*)(results + 16 * COUNT) + id * 48;
  *(global uint4*)to = ((global const uint4*)from)[at / 16];
  to[17 + at % 3] = me.u[2]; ((global ushort*)to)[12 + at % 2] = me.u[3];
END

// A pointer that is made from an integer has no surface, so these are 64-bit addresses.
KERNEL(pointers, 16)
  global const uchar* from = (global const uchar*)(((ulong)in + me.u[0] % 1024 * 16) ^ (me.u[1] & 4));
  global uint* to = (global uint*)((ulong)(results + 8 * COUNT + 2 * id) ^ (me.u[2] & 8));
  put(*from); put(*(global const uint*)from); put(((global const ushort*)from)[1]);
  to[0] = ((global const uint*)from)[2]; ((global uchar*)to)[5] = id;
  ATOMIC(add, (global uint*)((ulong)totals ^ (me.u[3] & 4)), id);
END

KERNEL(register_array, 8)
  uint table[8];
  for (uint i = 0; i < 8; ++i) table[i] = me.u[i % 4] + i;
  for (uint i = 0; i < 3; ++i) {
    table[me.u[i] % 8] += table[in[group + i].u[1] % 8];
    put(table[me.l[i] % 8]);
  }
END

KERNEL(reduction, 32)
  shared[local_id] = me.u[0];
  for (uint step = SIZE / 2; step > 0; step /= 4) {
    BARRIER;
    if (local_id < step) shared[local_id] += shared[local_id + step];
  }
  BARRIER;
  put(shared[local_id / 2]);
END

KERNEL(bitonic_sort, 16)
  shared[local_id] = me.u[0];
  shared[local_id + SIZE] = me.u[1];
  for (uint run = 2; run <= 4 << group; run *= 2) {
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      BARRIER;
      uint low = 2 * local_id - (local_id & (gap - 1)), a = shared[low], b = shared[low + gap];
      if ((a > b) == ((low & run) == 0)) { shared[low] = b; shared[low + gap] = a; }
    }
  }
  BARRIER;
  put(shared[local_id]); put(shared[local_id + SIZE]);
END

KERNEL(shared_widths, 8)
  local uint4* quads = (local uint4*)shared;
  local ushort* halves = (local ushort*)(shared + 512);
  local char* bytes = (local char*)(shared + 768);
  quads[local_id] = *(global const uint4*)me.u; halves[local_id] = me.u[0]; bytes[local_id] = me.u[2];
  BARRIER;
  uint other = me.u[0] % SIZE;
  uint4 quad = quads[other];
  put(quad.x - quad.w); put(quad.y ^ quad.z); put(halves[other]); put(bytes[other]);
END

KERNEL(shared_atomics, 16)
  shared[local_id] = local_id * 0x01234567u;
  BARRIER;
  ATOMIC(add, shared + me.u[0] % 16, 1); ATOMIC(sub, shared + 16 + id % 2, me.u[1]);
  ATOMIC(min, shared + 20 + id % 4, me.u[2]); ATOMIC(max, (local int*)shared + 24 + id % 4, (int)me.u[2]);
  ON_GPU(atomic_inc(shared + 28 + id % 3), ATOMIC(add, shared + 28 + id % 3, 1));
  ON_GPU(atomic_dec(shared + 32 + id % 3), ATOMIC(sub, shared + 32 + id % 3, 1));
  BARRIER;
  put(ATOMIC(and, shared + local_id, me.u[1])); put(shared[local_id]);
END

KERNEL(global_atomics, 8)
  ATOMIC(max, totals + 12 + id % 4, me.u[2] - 7); ATOMIC(min, (global int*)totals + 16 + id % 4, (int)me.u[2]);
  ATOMIC(xor, totals + 20 + id % 4, me.u[3]);
  global uint* own = (global uint*)(results + 8 * COUNT + id);
  put(ATOMIC(or, own, id % 4));
  put(ON_GPU(atomic_cmpxchg(own, 2, me.u[0]), __sync_val_compare_and_swap(own, 2, me.u[0])));
  put(ON_GPU(atomic_xchg(own + 1, id), __sync_swap(own + 1, id)));
END

KERNEL(blocks, 8)
  uint first = id & ~7u;
  global const uint* from = (global const uint*)in + 4 * first;
  global uint* to = (global uint*)(results + 8 * COUNT) + 4 * first;
  uint2 pair = ON_GPU(intel_sub_group_block_read2(from + 1), (uint2)(from[id % 8 + 1], from[id % 8 + 9]));
  put(pair.y);
  ON_GPU(intel_sub_group_block_write(to, pair.x + id), to[id % 8] = pair.x + id);
END

KERNEL(subgroups, 16)
  uint x = me.u[0], first = id & ~15u, sum = 0, before = 0, odd = 0;
  for (uint i = 0; i < ON_GPU(0, 16); ++i) {
    sum += in[first + i].u[0];
    before += first + i < id ? in[first + i].u[0] : 0;
    odd |= in[first + i].u[0] % 32 == 1;
  }
  put(ON_GPU(sub_group_reduce_add(x), sum)); put(ON_GPU(sub_group_scan_exclusive_add(x), before));
  put(ON_GPU(sub_group_any(x % 32 == 1) != 0, (int)odd));
  put(ON_GPU(sub_group_broadcast(x, group + 4), in[first + group + 4].u[0]));
  put(ON_GPU(intel_sub_group_shuffle(x, me.u[1] % 16), in[first + me.u[1] % 16].u[0]));
END
