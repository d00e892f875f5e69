// OpenCL kernels that go through the ALUs, type by type.
#include <doctest/doctest.h>

#include "tests/backend_amd/emulator/opencl.h"

namespace scoria::amd {

TEST_CASE("clang's kernel of 32-bit sums, products and quotients") {
  check_vector_and_scalar(R"(
    uint a = me.u[0], b = me.u[1], c = me.u[2];
    int x = a, y = b;
    put(a + b); put(a - c); put(1000 - b); put(c + me.u[3] + 77); put(a * b); put(b * c + a);
    put((uint)((ulong)a * c >> 32)); put((int)((long)x * (int)c >> 32));
    put(a / (b | 1)); put(a % (c | 2)); put(x / ((y >> 3) * 2 + 3)); put(x % ((y >> 9) * 4 + 2)); put(a / 7); put(x / 1000);
    put((a & 0xffffff) * (b >> 8)); put((b & 0xffffff) * (c >> 8) + a);
    put((x >> 8) * (long)(y >> 8)); put((ulong)(a >> 8) * (c >> 8)); put((uint)((x >> 16) * ((int)c >> 17)) + b);
    put(__builtin_elementwise_add_sat(a, b)); put(__builtin_elementwise_sub_sat(a, c));
    put(__builtin_elementwise_add_sat(x, y)); put(__builtin_elementwise_sub_sat(x, (int)c));
    put(ABS(x | 1)); put(MAX(b, c) - MIN(b, c) + me.u[3]); put(a + (b < c)); put(c - (a > b));
  )");
}

TEST_CASE("clang's kernel of shifts, fields and bit counts") {
  check_vector_and_scalar(R"(
    uint a = me.u[0], b = me.u[1], c = me.u[2], d = me.u[3];
    put(a << b); put(a >> c); put((int)a >> d); put((b << 3) + c); put((c << 2) + d); put(c << 7 | d); put((a + d) << 5);
    put(a & ~b); put(b | ~c); put(~(a ^ c)); put(~(b & d)); put(~(a | d)); put(~d); put(a ^ b ^ d); put(a | b | c);
    put((c & d) | a); put((c ^ d) + a); put((a & c) | (~a & d)); put(a >> 5 & 0x7ff); put((int)(b << 4) >> 21);
    put(b >> (c & 31) & ((1u << (d & 15)) - 1)); put(((1u << (a & 15)) - 1) << (b & 15)); put((int)(char)c); put((int)(short)d);
    put(__builtin_rotateleft32(a, b)); put(__builtin_bitreverse32(c)); put(__builtin_bswap32(d));
    put(__builtin_popcount(a)); put(__builtin_popcount(b) + c); put(__builtin_popcount(~d));
    put(a ? __builtin_clz(a) : -1); put(b ? __builtin_ctz(b) : 32); put((float)(long)me.l[0]);
    put(a & ~(1u << 20)); put(b | 1u << 30); put((a & 0xffff) | b << 16); put(c >> 16 | (d & 0xffff0000));
  )");
}

TEST_CASE("clang's kernel of comparisons, minima and maxima") {
  check_vector_and_scalar(R"(
    uint a = me.u[0], b = me.u[1], c = me.u[2], d = me.u[3];
    int x = a, y = b, z = c, w = d;
    put(a < b); put(a <= c); put(a > d); put(b >= c); put(b == d); put(c != d);
    put(x < y); put(x <= z); put(x > w); put(y >= z); put(x > -1000 ? b : c); put(a < 40000 ? d : c); put(y == 1234 ? a : d);
    put(a >> 7 & 1 ? b : d); put((a < b && z > w) || c == 0 ? a : ~b); put((a < d) != (y < z));
    put(MIN(a, b)); put(MAX(a, b)); put(MIN(x, y)); put(MAX(x, y));
    put(MIN(MIN(a, c), d)); put(MAX(MAX(a, c), d)); put(MIN(MIN(x, z), w)); put(MAX(MAX(x, z), w));
    put(MIN(MAX(b, c), d)); put(MAX(MIN(b, c), d)); put(MIN(MAX(y, z), w)); put(MAX(MIN(y, z), w));
    put(MIN(MAX(x, -12), 17)); put(MIN(MAX(d, 12u), 60u));
  )");
}

TEST_CASE("clang's kernel of 64-bit integers") {
  check_vector_and_scalar(R"(
    ulong a = me.l[0], b = me.l[1], c = me.l[2];
    long x = a, y = b;
    uint n = me.u[0];
    put(a + b); put(a - c); put(5 - b); put(a * b); put((long)(int)n * (int)me.u[1] + c); put((ulong)n * me.u[2] + b);
    put(a << n); put(b >> n); put(x >> n); put(a & b); put(a | c); put(b ^ c); put(~a); put(a & ~c); put(b | ~c); put(~(a ^ b));
    put(a < b); put(a >= c); put(b == c); put(x > y); put(x <= (long)c); put(a != 0 ? b : c); put(MIN(x, y)); put(MAX(b, c));
    put((int)__builtin_popcountl(a)); put(b ? __builtin_clzl(b) : 64); put(c ? __builtin_ctzl(c) : 64);
    put(__builtin_bitreverse64(a)); put(a + 0xffffff00UL); put(b & -256L); put((long)(c << 20) >> 40);
  )");
}

TEST_CASE("clang's kernel of 64-bit division") {
  check_vector_and_scalar(R"(
    ulong a = me.l[0], b = me.l[1] | 1;
    long x = me.l[2], y = ((long)me.l[3] >> 3) * 2 + 3;
    put(a / b); put(me.l[2] % b); put(x / (y == -1 ? 3 : y)); put(a / 1000000007); put(x % 97);
  )");
}

TEST_CASE("clang's kernel of 8-bit and 16-bit integers") {
  check_vector_and_scalar(R"(
    global const ushort* p = (global const ushort*)me.u;
    ushort a = p[0], b = p[3], c = p[4], d = p[7];
    short x = a, y = b, z = c;
    put((ushort)(a + b)); put((ushort)(a - c)); put((ushort)((uint)b * c)); put((ushort)((uint)a * d + b));
    put((ushort)(a << (b & 15))); put((ushort)(c >> (d & 15))); put((short)(y >> (c & 15)));
    put(a < b); put(x < z); put(c == d); put(y >= z); put((ushort)(a / (b | 1))); put((short)(x % (y | 1)));
    put(a < c ? a : c); put(x > y ? x : y); put((char)a * (char)d); put((uchar)b / ((uchar)c | 1));
    put((float)(uchar)me.u[0] + (float)(uchar)(me.u[0] >> 8) * (float)(uchar)(me.u[0] >> 16) - (float)(me.u[0] >> 24));
    uchar4 v = as_uchar4(me.u[1]), w = as_uchar4(me.u[2]);
    put(as_uint(v + w)); put(as_uint((uchar4)(v.z, w.x, v.w, w.y))); put(v.x * w.x + v.y * w.y + v.z * w.z + v.w * w.w + me.u[3]);
    char4 s = as_char4(v), t = as_char4(w);
    put(s.x * t.x + s.y * t.y + s.z * t.z + s.w * t.w + me.u[3]);
  )");
}

TEST_CASE("clang's kernel of packed 16-bit integers") {
  check_vector_and_scalar(R"(
    ushort2 a = as_ushort2(me.u[0]), b = as_ushort2(me.u[1]), c = as_ushort2(me.u[2]);
    short2 x = as_short2(a), y = as_short2(b);
    put(as_uint(a + b)); put(as_uint(a.yx - c)); put(as_uint(b * c.xx)); put(as_uint(a * b + c)); put(as_uint(a + (ushort2)(3, 900)));
    put(as_uint(a << b)); put(as_uint(a >> c)); put(as_uint(x >> y)); put(as_uint(c - (ushort2)7));
    put(as_uint(MIN(a, b))); put(as_uint(MAX(a, c))); put(as_uint(MIN(x, y))); put(as_uint(MAX(x, y.yx)));
    put(as_uint(__builtin_elementwise_add_sat(a, b))); put(as_uint(__builtin_elementwise_sub_sat(a, c)));
    put(as_uint(__builtin_elementwise_add_sat(x, y))); put(as_uint(__builtin_elementwise_sub_sat(x, y)));
  )");
}

TEST_CASE("clang's kernel of float arithmetic and modifiers") {
  check_vector_and_scalar(R"(
    float a = me.f[0], b = me.f[1], c = me.f[2], d = me.f[3];
    put(a + b); put(a - c); put(3.5f - d); put(a * d); put(-a * ABS(b)); put(-ABS(c) + d); put(b * 0.5f);
    put(FMA(a, b, c)); put(FMA(-b, c, -d)); put(FMA(a, 1.25f, d)); put(FMA(b, d, 7.5f)); put(__builtin_copysignf(a, b));
    put(__builtin_floorf(a)); put(__builtin_ceilf(b)); put(__builtin_truncf(c)); put(__builtin_rintf(d)); put(__builtin_roundf(a));
    put(__builtin_ldexpf(a, (int)me.u[0] % 300));
    int exponent;
    put(__builtin_frexpf(b, &exponent)); put(__builtin_isfinite(b) ? exponent : 0);
  )");
}

TEST_CASE("clang's kernel of float comparisons, classes and limits") {
  check_vector_and_scalar(R"(
    float a = me.f[0], b = me.f[1], c = me.f[2], d = me.f[3];
    put(a < b); put(a <= c); put(a > d); put(b >= c); put(b == d); put(c != d); put(!(a < c)); put(!(b > d)); put(!(c >= a));
    put(__builtin_isunordered(a, d)); put(__builtin_islessgreater(b, c)); put(a > c ? -b : ABS(d));
    put(__builtin_isinf(a)); put(__builtin_isnormal(b)); put(__builtin_isfpclass(c, 0x90)); put(__builtin_isfpclass(d, 0x12c));
    // Adding 0 hides the sign of a zero, which the host's minimum leaves open.
    put(MIN(a, b) + 0); put(MAX(c, d) + 0); put(MIN(MIN(a, c), d) + 0); put(MAX(MAX(a, b), d) + 0);
    put(MIN(MAX(b, c), d) + 0); put(MAX(MIN(b, c), a) + 0); put(MIN(MAX(a * b, 0.0f), 1.0f) + 0); put(MIN(MAX(c + d, 2.0f), 4.0f));
  )");
}

TEST_CASE("clang's kernel of exact float quotients and roots") {
  check_kernel(R"(
    for (uint i = 0; i < 32; ++i) put(me.f[i % 4] / in[(id + i * 7 + 1) % COUNT].f[i / 8]);
    for (uint i = 0; i < 4; ++i) put(__builtin_sqrtf(me.f[i]));
  )");
}

TEST_CASE("clang's kernel of exact double quotients and roots") {
  check_kernel(R"(
    for (uint i = 0; i < 32; ++i) put(me.d[i % 4] / in[(id + i * 7 + 1) % COUNT].d[i / 8]);
    for (uint i = 0; i < 4; ++i) put(__builtin_sqrt(me.d[i]));
    // The reciprocal of a mantissa of all ones is as near to a tie as a quotient can be.
    for (uint i = 0; i < 4; ++i) put(1 / as_double(as_ulong(me.d[i]) | 0xfffffffffffffUL));
  )");
}

TEST_CASE("clang's kernel of doubles") {
  check_vector_and_scalar(R"(
    double a = me.d[0], b = me.d[1], c = me.d[2];
    put(a + b); put(a - c); put(-a * ABS(b)); put(FMA(a, b, -c)); put(a * 3.0); put(b + 0.1); put(c * 0.5);
    put(__builtin_floor(a)); put(__builtin_ceil(b)); put(__builtin_trunc(c)); put(__builtin_rint(a));
    put(MIN(a, b) + 0); put(MAX(b, c) + 0); put(MIN(MAX(a * c, 0.0), 1.0) + 0); put(__builtin_ldexp(a, (int)me.u[0] % 2100));
    put(a < b); put(a >= c); put(b == c); put(!(a > c)); put(__builtin_isinf(a)); put(__builtin_isnormal(b));
    int exponent;
    put(__builtin_frexp(b, &exponent)); put(__builtin_isfinite(b) ? exponent : 0);
  )");
}

TEST_CASE("clang's kernel of halves") {
  check_vector_and_scalar(R"(
    half a = me.h[0], b = me.h[3], c = me.h[4], d = me.h[7];
    put((half)(a + b)); put((half)(a - c)); put((half)(-b * ABS(d))); put((half)(c * 2.5h)); put((half)(d + 1.0h));
    put(__builtin_elementwise_floor(a)); put(__builtin_elementwise_ceil(b)); put(__builtin_elementwise_trunc(c));
    put(__builtin_elementwise_roundeven(d)); put((half)(MIN(a, b) + 0.0h)); put((half)(MAX(MAX(a, c), d) + 0.0h));
    put(a < b); put(c >= d); put(a != d); put(__builtin_isinf(b)); put(__builtin_isnormal(c));
    put((half)(short)me.u[0]); put((half)(ushort)me.u[1]); put((short)MIN(MAX(a, -999.0h), 999.0h));
    put(FMA((float)a, (float)b, me.f[0])); put((half)FMA((float)c, me.f[1], -(float)d));
  )");
}

TEST_CASE("clang's kernel of packed halves") {
  check_vector_and_scalar(R"(
    global const half2* p = (global const half2*)me.h;
    half2 a = p[0], b = p[1], c = p[2];
    half2 sum = a + b.yx, product = -a * c.xx, difference = b - c, scaled = c * (half2)(2.0h, 0.3h), shifted = a + (half2)1.0h;
    half2 least = MIN(a, c) + 0.0h, most = MAX(a, b) + 0.0h;
    put(sum.x); put(sum.y); put(product.x); put(product.y); put(difference.x); put(difference.y);
    put(scaled.x); put(scaled.y); put(shifted.x); put(shifted.y); put(least.x); put(least.y); put(most.x); put(most.y);
  )");
}

TEST_CASE("clang's kernel of conversions") {
  check_vector_and_scalar(R"(
    float f = me.f[0];
    double d = me.d[0];
    put((float)me.u[0]); put((float)(int)me.u[1]); put((float)me.l[0]); put((float)(long)me.l[1]);
    put((double)me.u[2]); put((double)(int)me.u[3]); put((double)me.l[2]); put((double)(long)me.l[3]);
    put((double)f); put((float)d); put((half)f); put((float)me.h[1]);
    put(ABS(f) < 0x1p31f ? (int)f : 0); put(f > -1 && f < 0x1p32f ? (uint)f : 0); put(ABS(f) < 0x1p63f ? (long)f : 0);
    put(ABS(d) < 0x1p31 ? (int)d : 0); put(d > -1 && d < 0x1p32 ? (uint)d : 0); put(d > -1 && d < 0x1p64 ? (ulong)d : 0);
    float large = 0x1p31f + (me.u[0] >> 9) * 256.0f;
    put((uint)large);
  )");
}

TEST_CASE("clang's kernel that flushes denormals") {
  check_kernel(R"(
    #ifdef __AMDGCN__
    #define FLUSH(x) (x)
    #else
    #define FLUSH(x) (ABS(x) < 0x1p-126f ? (x) * 0 : (x))
    #endif
    float a = FLUSH(me.f[0]), b = FLUSH(me.f[1]), c = FLUSH(me.f[2]);
    put(FLUSH(a * b)); put(FLUSH(a + c)); put(FLUSH(FMA(a, b, c))); put(b < c); put(a == 0);
  )",
               "-cl-denorms-are-zero");
}

}  // namespace scoria::amd
