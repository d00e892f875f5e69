// Arithmetic whose results are exact.
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

Example integers() {
  const Spirv spirv = glsl(R"(
    void main() {
      int a = s(0), b = s(1);
      put(a / b); put(a % b); put(uint(a) / uint(b)); put(a >> b); put(uint(a) >> 28); put(-a * b ^ 1);
      put(a < b); put(uint(a) < uint(b)); put(a >= b); put(uint(a) > uint(b));
      put(abs(a)); put(sign(a)); put(clamp(a, -2, b)); put(clamp(uint(a), 1u, 9u)); put(min(a, b));
      put(any(lessThan(ivec2(a, b), ivec2(0)))); put(all(lessThan(ivec2(a, b), ivec2(0))));
    })");
  return {"integer division, shifts and comparisons respect signedness",
          spirv,
          {-7, 2},
          {-3, 1, 0x7ffffffc, -2, 15, 15, 1, 0, 0, 1, 7, -1, -2, 9, -7, 1, 0}};
}

Example widths() {
  const Spirv spirv = glsl(R"(
    void main() {
      put(int(int8_t(s(0)) + int8_t(100))); put(uint(uint16_t(u(0)) << uint8_t(10)));
      put64(uint64_t(u(0)) << 36); put64(uint64_t(int64_t(-s(0)) / 3));
      put(float(float16_t(f(1)) + float16_t(1))); put(float(double(f(1)) + 1.0lf)); put(int(-f(1)));
      put64(pack64(u16vec4(u(0), 2, 3, 4))); put(uint(unpack8(u(2)).z)); put(uint(unpack16(pack64(uvec2(0, u(2)))).w));
      put64(doubleBitsToUint64(packDouble2x32(unpackDouble2x32(double(f(1))).yx)));
    })");
  return {"numbers of 8 to 64 bits wrap, convert and change shape",
          spirv,
          {100, 2048.F, 0x11223344},
          {-56, 0x9000, 0, 1600, -33, -1, 2048.F, 2049.F, -2048, 0x20064, 0x40003, 0x22, 0x1122, 0x40a00000, 0}};
}

Example bit_fields() {
  const Spirv spirv = glsl(R"(
    void main() {
      put(bitfieldExtract(u(0), 4, 8)); put(bitfieldExtract(s(0), 4, 8));
      put(bitfieldExtract(s(0), s(1), s(1))); put(bitfieldExtract(u(0), s(1), s(2))); put(bitfieldExtract(s(0), s(1), s(2)));
      put(bitfieldInsert(u(0), 0x1a5u, 8, 8)); put(bitfieldInsert(u(0), 7u, s(1), s(2))); put(bitfieldInsert(u(0), 7u, s(2), s(1)));
      put(bitCount(u(0))); put(bitfieldReverse(u(2))); put(findLSB(u(0))); put(findLSB(u(1)));
      put(findMSB(u(0))); put(findMSB(-s(2))); put(findMSB(s(1) - 1));
    })");
  return {"bit fields may be empty or the whole word",
          spirv,
          {0x12345f80, 0, 32},
          {0xf8, -8, 0, 0x12345f80, 0x12345f80, 0x1234a580, 7, 0x12345f80, 12, 0x04000000, 7, -1, 28, 4, -1}};
}

Example extended() {
  const Spirv spirv = glsl(R"(
    void main() {
      uvec2 low, high;
      ivec2 signed_low, signed_high;
      low = uaddCarry(uvec2(u(0), 1), uvec2(u(1)), high); put(low.x); put(high.x); put(low.y); put(high.y);
      low = usubBorrow(uvec2(u(0), 1), uvec2(u(1)), high); put(low.x); put(high.x); put(low.y); put(high.y);
      umulExtended(uvec2(u(0)), uvec2(u(1)), high, low); put(low.y); put(high.y);
      imulExtended(ivec2(s(0)), ivec2(s(1)), signed_high, signed_low); put(signed_low.y); put(signed_high.y);
    })");
  return {
      "carries, borrows and wide products have two parts", spirv, {-1, 3}, {2, 1, 4, 0, -4, 0, -2, 1, -3, 2, -3, -1}};
}

Example dot_products() {
  const Spirv spirv = assembly({.declarations = R"(
    %byte = OpTypeInt 8 0
    %bytes = OpTypeVector %byte 4)",
                                .main = R"(
    %signed = OpSDot %uint %u0 %u1 PackedVectorFormat4x8Bit
    %unsigned = OpUDot %uint %u0 %u1 PackedVectorFormat4x8Bit
    %x = OpBitcast %bytes %u0
    %y = OpBitcast %bytes %u1
    %mixed = OpSUDot %uint %x %y
    %top = OpSDotAccSat %uint %x %y %u2
    %bottom = OpSUDotAccSat %uint %x %y %u3
    %inside = OpSDotAccSat %uint %x %y %u3
    %full = OpUDotAccSat %uint %x %y %mixed
    %call_signed = OpFunctionCall %void %put %signed
    %call_unsigned = OpFunctionCall %void %put %unsigned
    %call_mixed = OpFunctionCall %void %put %mixed
    %call_top = OpFunctionCall %void %put %top
    %call_bottom = OpFunctionCall %void %put %bottom
    %call_inside = OpFunctionCall %void %put %inside
    %call_full = OpFunctionCall %void %put %full
    OpReturn)"});
  return {"integer dot products extend their operands, and saturate as they accumulate",
          spirv,
          {0x000002ff, 0x000003fe, 0x7ffffffe, 0x80000001},
          {8, 64776, -248, 0x7fffffff, 0x80000000, 0x80000009, -1}};
}

Example common_functions() {
  const Spirv spirv = glsl(R"(
    void main() {
      float x = f(0), y = f(1);
      put(vec4(floor(x), ceil(x), trunc(x), roundEven(x))); put(vec4(fract(x), sign(x), abs(x), mod(x, y)));
      put(vec4(min(x, y), max(x, y), clamp(x, -1, y), mix(x, y, 0.25))); put(vec4(step(x, y), step(y, x), fma(x, y, x), sqrt(y)));
      put(smoothstep(2, 6, y));
      float whole;
      int exponent;
      put(modf(x, whole)); put(whole); put(frexp(x, exponent)); put(exponent); put(ldexp(x, s(2)));
    })");
  return {"GLSL's common functions follow their definitions",
          spirv,
          {-2.5F, 4.F, 3},
          {-3.F,   -2.F, -2.F, -2.F,   .5F, -1.F, 2.5F, 1.5F, -2.5F,  4.F, -1.F,
           -.875F, 1.F,  0.F,  -12.5F, 2.F, .5F,  -.5F, -2.F, -.625F, 2,   -20.F}};
}

Example extreme_exponents() {
  const Spirv spirv = glsl(R"(
    void main() {
      int e;
      put(frexp(f(0), e)); put(e); put(frexp(f(1), e)); put(e);
      put(ldexp(f(0), 274)); put(ldexp(f(2), -276)); put(ldexp(f(2), s(3)));
      put(float(frexp(ldexp(double(f(2)), -1190), e))); put(e);
      put(float(frexp(ldexp(float16_t(f(4)), -25), e))); put(e);
      float whole;
      put(modf(-f(2) * 2, whole)); put(isinf(whole)); put(isnan(whole)); put(isnan(whole * f(0) * f(1)));
    })");
  return {"frexp and ldexp reach denormals and the largest floats, at each width",
          spirv,
          {3, -0.F, 0x1p127F, 0x80000000, 6.F},
          {.75F, -147, -0.F, 0, 0x1.8p126F, 1, 0.F, .5F, -1062, .75F, -22, -0.F, 1, 0, 1}};
}

Example nans() {
  const Spirv spirv = assembly({.modes = R"(
    OpExecutionMode %main LocalSize 1 1 1
    OpExecutionMode %main SignedZeroInfNanPreserve 32)",
                                .main = R"(
    %nan = OpBitcast %float %u0
    %one = OpBitcast %float %u1
    %two = OpBitcast %float %u2
    %a = OpFUnordLessThan %bool %nan %one       %a_bit = OpSelect %uint %a %1u %0u
    %b = OpFUnordGreaterThan %bool %one %two    %b_bit = OpSelect %uint %b %1u %0u
    %c = OpFOrdNotEqual %bool %nan %one         %c_bit = OpSelect %uint %c %1u %0u
    %d = OpFUnordEqual %bool %nan %one          %d_bit = OpSelect %uint %d %1u %0u
    %e = OpFUnordLessThanEqual %bool %one %two  %e_bit = OpSelect %uint %e %1u %0u
    %min = OpExtInst %float %glsl NMin %two %nan           %min_bits = OpBitcast %uint %min
    %max = OpExtInst %float %glsl NMax %nan %one           %max_bits = OpBitcast %uint %max
    %clamp = OpExtInst %float %glsl NClamp %nan %one %two  %clamp_bits = OpBitcast %uint %clamp
    %call_a_bit = OpFunctionCall %void %put %a_bit
    %call_b_bit = OpFunctionCall %void %put %b_bit
    %call_c_bit = OpFunctionCall %void %put %c_bit
    %call_d_bit = OpFunctionCall %void %put %d_bit
    %call_e_bit = OpFunctionCall %void %put %e_bit
    %call_min_bits = OpFunctionCall %void %put %min_bits
    %call_max_bits = OpFunctionCall %void %put %max_bits
    %call_clamp_bits = OpFunctionCall %void %put %clamp_bits
    OpReturn)"});
  return {"comparisons, NMin and NMax treat a NaN as SPIR-V says",
          spirv,
          {0x7fc00000, 1.F, 2.F},
          {1, 0, 0, 1, 1, 2.F, 1.F, 1.F}};
}

Example halves() {
  const Spirv spirv = assembly({.decorations = R"(
    OpDecorate %down FPRoundingMode RTZ
    OpDecorate %halves Block
    OpMemberDecorate %halves 0 Offset 0
    OpDecorate %scratch DescriptorSet 0
    OpDecorate %scratch Binding 0)",
                                .declarations = R"(
    %half = OpTypeFloat 16
    %half_ptr = OpTypePointer StorageBuffer %half
    %halves = OpTypeStruct %half
    %halves_ptr = OpTypePointer StorageBuffer %halves
    %scratch = OpVariable %halves_ptr StorageBuffer)",
                                .interface = "%scratch",
                                .main = R"(
    %x = OpBitcast %float %u0  %near = OpQuantizeToF16 %float %x   %near_bits = OpBitcast %uint %near
    %y = OpBitcast %float %u1  %tiny = OpQuantizeToF16 %float %y   %tiny_bits = OpBitcast %uint %tiny
    %z = OpBitcast %float %u2  %large = OpQuantizeToF16 %float %z  %large_bits = OpBitcast %uint %large
    %down = OpFConvert %half %x
    %place = OpAccessChain %half_ptr %scratch %0u
    OpStore %place %down
    %stored = OpLoad %half %place
    %wide = OpFConvert %float %stored
    %wide_bits = OpBitcast %uint %wide
    %call_near_bits = OpFunctionCall %void %put %near_bits
    %call_tiny_bits = OpFunctionCall %void %put %tiny_bits
    %call_large_bits = OpFunctionCall %void %put %large_bits
    %call_wide_bits = OpFunctionCall %void %put %wide_bits
    OpReturn)"});
  return {"quantising flushes denormals, and a conversion may round towards zero",
          spirv,
          {2049.5F, -1e-5F, 1e5F},
          {2050.F, -0.F, 0x7f800000, 2048.F}};
}

Example packing() {
  const Spirv spirv = glsl(R"(
    void main() {
      vec4 v = vec4(f(0), f(1), f(2), 0.2);
      put(packUnorm4x8(v)); put(packSnorm4x8(v)); put(packUnorm2x16(v.wz)); put(packSnorm2x16(v.xz)); put(packHalf2x16(v.xy));
      put(unpackUnorm4x8(u(3))); put(unpackSnorm4x8(u(3)).xyz); put(unpackUnorm2x16(u(4))); put(unpackSnorm2x16(u(5)));
      put(unpackHalf2x16(u(6)));
    })");
  return {"packing clamps and rounds, and unpacking is its inverse",
          spirv,
          {-2.F, .25F, 3.F, 0x010080ff, 0x3333ffff, 0x7fff8000, 0x3400c000},
          {0x33ff4000, 0x197f2081, 0xffff3333, 0x7fff8001, 0x3400c000, 1.F, 128.F / 255, 0.F, 1.F / 255, -1.F / 127,
           -1.F, 0.F, 1.F, .2F, -1.F, 1.F, -2.F, .25F}};
}

Example geometry() {
  const Spirv spirv = glsl(R"(
    void main() {
      vec3 a = vec3(f(0), f(1), 0), up = vec3(0, 1, 0);
      put(vec3(length(a), length(-a.x), distance(a, vec3(3, 1, 4)))); put(dot(a, a + 1)); put(cross(a, vec3(1, 2, 5)));
      put(reflect(a, up).xy); put(faceforward(a, up, a).xy); put(faceforward(a, -up, a).xy); put(normalize(-a.x));
      put(refract(vec2(0, -a.y / 4), up.xy, 0.5).y); put(refract(vec2(a.x / 3, 0), up.xy, 2));
    })");
  return {"geometric functions follow their definitions",
          spirv,
          {3.F, 4.F},
          {5.F, 3.F, 5.F, 32.F, 20.F, -15.F, 2.F, 3.F, -4.F, -3.F, -4.F, 3.F, 4.F, -1.F, -1.F, 0.F, 0.F}};
}

Example matrices() {
  const Spirv spirv = glsl(R"(
    void main() {
      float one = f(0);
      mat3x2 m = mat3x2(one, 2, 3, 4, 5, 6);
      put(m * vec3(1, 10, 100)); put(vec2(1, 10) * m); put((m * transpose(m))[1]); put((m * 2.0)[2]);
      put(outerProduct(vec2(one, 2), vec3(3, 4, 5))[2]);
      mat3 a = mat3(one, 2, 3, 0, 1, 4, 5, 6, 0);
      mat4 b = mat4(one, 1, 0, 2, 0, 2, 1, 0, 2, 0, 1, 1, 0, 1, 0, 1);
      put(vec3(determinant(mat2(m)), determinant(a), determinant(b)));
      put(inverse(mat2(m))[1]); put(inverse(a)[0]); put(inverse(b) * b[2] + 1);
    })");
  return {"matrices multiply, transpose and invert", spirv, {1.F}, {531.F, 642.F, 21.F, 43.F, 65.F, 44.F, 56.F, 10.F,
                                                                    12.F,  5.F,   10.F, -2.F, 1.F,  1.F,  1.5F, -.5F,
                                                                    -24.F, 18.F,  5.F,  1.F,  1.F,  2.F,  1.F}};
}

Example composites() {
  const Spirv spirv = assembly({.declarations = R"(
    %pair = OpTypeArray %uvec2 %2u
    %nest = OpTypeStruct %uint %pair
    %twin = OpTypeStruct %uint %pair
    %null = OpConstantNull %nest)",
                                .main = R"(
    %v = OpCompositeConstruct %uvec2 %u0 %u1
    %w = OpVectorInsertDynamic %uvec2 %v %9u %u2
    %mixed = OpVectorShuffle %uvec2 %v %w 3 0
    %filled = OpCompositeInsert %nest %mixed %null 1 1
    %chosen = OpSelect %nest %true %filled %null
    %copy = OpCopyLogical %twin %chosen
    %nine = OpCompositeExtract %uint %copy 1 1 0
    %zero = OpCompositeExtract %uint %copy 1 0 1
    %picked = OpVectorExtractDynamic %uint %mixed %u2
    %call_nine = OpFunctionCall %void %put %nine
    %call_zero = OpFunctionCall %void %put %zero
    %call_picked = OpFunctionCall %void %put %picked
    OpReturn)"});
  return {"composites are built, indexed, shuffled, selected and copied", spirv, {5, 6, 1}, {9, 0, 5}};
}

}  // namespace

std::vector<Example> arithmetic_examples() {
  return {integers(), widths(), bit_fields(), extended(), dot_products(), common_functions(), extreme_exponents(),
          nans(),     halves(), packing(),    geometry(), matrices(),     composites()};
}

}  // namespace scoria::spirv
