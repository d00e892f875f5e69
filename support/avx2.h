// Code that needs AVX2 stands between SCORIA_BEGIN_AVX2 and SCORIA_END_AVX2, after every include. A compiler flag would
// also reach the inline functions of headers, and the linker might then pick those copies for code that must run on any
// x86-64.
#pragma once

// clang-format off
#ifdef __clang__
#define SCORIA_BEGIN_AVX2 _Pragma("clang attribute push(__attribute__((target(\"avx2,fma,f16c,bmi,bmi2,popcnt\"))), apply_to = function)")
#define SCORIA_END_AVX2 _Pragma("clang attribute pop")
#else
#define SCORIA_BEGIN_AVX2 _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,f16c,bmi,bmi2,popcnt\")")
#define SCORIA_END_AVX2 _Pragma("GCC pop_options")
#endif
// clang-format on
