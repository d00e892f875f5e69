// Between directions and the faces of a cube, by Vulkan's "Cube Map Face Selection".
#pragma once

#include <array>

#include "fixed_function/terms.h"

namespace scoria::fixed_function::sampling {

using Vector = std::array<Float, 3>;

struct CubeFace {
  // The face that a direction points at. In a tie z wins, and then y.
  static CubeFace of(const Vector& direction) {
    const auto [x, y, z] = direction;
    const Bool along_z = abs(z) >= max(abs(x), abs(y));
    const Bool along_y = (abs(y) >= abs(x)) & !along_z;
    return {along_y, along_z, select(along_z, z, select(along_y, y, x)).as<Int>() & 0x80000000};
  }

  // From 0 to 5.
  Int index() const {
    const auto number = [&](Bool holds, uint64_t n) {
      return select(holds, literal_like(sign, n), literal_like(sign, 0));
    };
    return number(is_z, 4) | number(is_y, 2) | sign >> 31;
  }

  // A vector in the face's axes: s, t and outwards.
  Vector to_face(const Vector& vector) const {
    const auto [x, y, z] = vector;
    return {select(is_y, x, flip(select(is_z, x, -z))), select(is_y, flip(z), -y),
            flip(select(is_z, z, select(is_y, y, x)))};
  }

  // The direction of a place on the face, which reaches from -1 to 1.
  Vector direction(Float s, Float t) const {
    const Float outwards = flip(literal_like(s, 1));
    return {select(is_z, flip(s), select(is_y, s, outwards)), select(is_y, outwards, -t),
            select(is_z, outwards, flip(select(is_y, t, -s)))};
  }

  Float flip(Float x) const { return (x.as<Int>() ^ sign).as<Float>(); }

  Bool is_y;
  Bool is_z;
  Int sign;  // A float's sign bit, set on the negative side.
};

// From a vector in a face's axes to coordinates between 0 and 1.
inline std::array<Float, 2> face_coordinates(const Vector& in_face) {
  const Float scale = 0.5 / in_face[2];
  return {fma(in_face[0], scale, 0.5), fma(in_face[1], scale, 0.5)};
}

}  // namespace scoria::fixed_function::sampling
