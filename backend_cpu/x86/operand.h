// Operands of x86 instructions before register allocation.
#pragma once

#include <cstdint>

#include "backend_cpu/abi.h"
#include "backend_cpu/x86/instructions.h"

namespace scoria::cpu {

struct Operand {
  Operand() = default;
  Operand(Reg value) : reg(value) {}
  Operand(Source from, int32_t number, Reg base = Reg::none) : source(from), reg(base), displacement(number) {}

  static Operand immediate(int32_t number) { return {Source::immediate, number}; }
  static Operand in_worker(size_t offset) { return {Source::worker, static_cast<int32_t>(offset)}; }
  static Operand in_frame(int32_t offset) { return {Source::frame, offset}; }
  static Operand at(Reg pointer) { return {Source::pointer, 0, pointer}; }

  bool is_reg() const { return source == Source::reg; }
  bool is_none() const { return is_reg() && reg == Reg::none; }
  Operand operator+(int64_t bytes) const {
    Operand moved = *this;
    moved.displacement += static_cast<int32_t>(bytes);
    return moved;
  }
  Operand indexed(Reg by, uint8_t factor = 1) const {
    Operand moved = *this;
    moved.index = by;
    moved.scale = factor;
    return moved;
  }
  bool operator==(const Operand&) const = default;

  Source source = Source::reg;
  uint8_t scale = 1;
  Reg reg = Reg::none;  // The value, or a pointer's base.
  Reg index = Reg::none;
  int32_t displacement = 0;  // Or the immediate.
};

// A scalar, with a constant still to be added so that an address can absorb it. With no register it is a constant.
struct Scalar {
  Reg reg = Reg::none;
  uint64_t addend = 0;

  bool is_constant() const { return reg == Reg::none; }
  Scalar plus(uint32_t bytes) const { return {reg, static_cast<uint32_t>(addend + bytes)}; }
  bool operator==(const Scalar&) const = default;
};

// Memory that accesses must stay inside.
struct Region {
  Operand start;
  Scalar size;
};

// The bytes of a region that one access by several lanes covers. The offset is 32 bits, and may have wrapped.
struct Window {
  Region region;
  Scalar offset;
  AccessShape shape;
};

}  // namespace scoria::cpu
