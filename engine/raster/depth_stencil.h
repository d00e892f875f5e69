// The depth bounds, stencil and depth tests, a block at a time.
//
// They are written once, here, and take their state as data. So dynamic state costs a pipeline no code, and quads that
// fail are gone before the rest are packed into full vectors.
#pragma once

#include "engine/raster/block.h"
#include "engine/raster/draw_setup.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {

// No test, the depth test alone on each format, or any.
enum class Tests : uint8_t { none, depth_16, depth_24, depth_float, any };

class DepthStencil {
 public:
  // Tests that every sample passes, and that write nothing.
  DepthStencil() = default;
  DepthStencil(const DrawSetup& setup, uint32_t layer);

  bool is_idle() const { return !depth_.address && !stencil_.address; }
  // Tests that write nothing, and fail only samples which these would fail with no effect, even if earlier samples of
  // the same draw have yet to be tested.
  DepthStencil rehearsal() const;

  struct Place {
    uint32_t x;
    uint32_t y;
    uint32_t sample;
  };

  struct Plane {
    template <size_t Bytes>
    std::byte* at(Place place) const {
      return address + size_t{place.sample} * sample_pitch + size_t{place.y} * row_pitch + place.x * Bytes;
    }

    std::byte* address = nullptr;
    uint32_t row_pitch = 0;
    uint32_t sample_pitch = 0;
  };

  // Lanes are given and returned by their signs. `reference`, if given, is the shader's stencil value.
  [[gnu::always_inline]] Int8 test(Place place, Float8 depth, Int8 covered, bool is_front,
                                   const Int8* reference = nullptr) const {
    if (tests_bounds_) covered &= within_bounds(place);
    if (!stencil_.address) return test_any_depth(place, depth, covered);

    const StencilFace& face = faces_[is_front];
    std::byte* texels = stencil_.at<1>(place);
    const size_t pitch = stencil_.row_pitch;
    const Int8 old = load_block<1>(texels, pitch);
    const Int8 compared = reference ? *reference & face.compared : splat(face.reference);
    const Int8 passed_stencil = covered & face.comparison(compared, old & face.compared);
    const Int8 passed = test_any_depth(place, depth, passed_stencil);
    if (face.written != 0) {
      const Int8 outcome = -(covered >> 31) - (passed_stencil >> 31) - (passed >> 31);
      store_block<1>(texels, pitch, face.update(old, outcome, reference));
    }
    return passed;
  }

  // Tests::any, unless there is less to do. Then test_depth() does it quicker.
  Tests kind() const { return !is_plain() ? Tests::any : depth_.address ? depth_kind_ : Tests::none; }

  const Plane& depth_plane() const { return depth_; }

  // `plane` is depth_plane(). A loop that passes a copy need not load it again after each store.
  template <Tests Kind>
  [[gnu::always_inline]] Int8 test_depth(const Plane& plane, Place place, Float8 depth, Int8 covered) const {
    constexpr size_t bytes = Kind == Tests::depth_16 ? 2 : 4;
    std::byte* texels = plane.at<bytes>(place);
    const size_t pitch = plane.row_pitch;
    const Int8 old = load_block<bytes>(texels, pitch);
    const Float8 clamped = clamp(depth, min_depth_, max_depth_);
    Int8 own = (Int8)clamped;
    if constexpr (Kind == Tests::depth_float) {
      covered &= depth_comparison_(clamped, (Float8)old);
    } else {
      own = nearest(clamped * static_cast<float>(most_of(Kind)));
      covered &= depth_comparison_(own, Kind == Tests::depth_24 ? old & most_of(Kind) : old);
    }
    if (writes_depth_) store_block<bytes>(texels, pitch, choose(covered, own, old));
    return covered;
  }

 private:
  static constexpr int32_t most_of(Tests fixed_point) { return fixed_point == Tests::depth_16 ? 0xffff : 0xffffff; }

  // A comparison as what it gives for each way in which two values can stand.
  struct Comparison {
    Comparison() = default;
    explicit Comparison(VkCompareOp op)
        : if_equal(splat(-!!(op & VK_COMPARE_OP_EQUAL))),
          flip_if_less(-!!(op & VK_COMPARE_OP_LESS) ^ if_equal),
          flip_if_greater(-!!(op & VK_COMPARE_OP_GREATER) ^ if_equal) {}

    template <typename Vector>
    Int8 operator()(Vector a, Vector b) const {
      return if_equal ^ ((a < b) & flip_if_less) ^ ((a > b) & flip_if_greater);
    }

    Int8 if_equal = {};
    Int8 flip_if_less = {};
    Int8 flip_if_greater = {};
  };

  // Every operation is the same arithmetic, whose terms each lane looks up by its outcome: not covered, failed, failed
  // the depth test, or passed.
  struct StencilFace {
    StencilFace() = default;
    explicit StencilFace(const StencilState& state);

    Int8 update(Int8 old, Int8 outcome, const Int8* own_reference) const {
      Int8 sum = times_sign(old, look_up(sign, outcome)) + look_up(addend, outcome);
      if (own_reference) sum = choose(splat(replaces) << (31 - outcome), *own_reference & 0xff, sum);
      const Int8 beyond = look_up(wraps, outcome);
      return old ^ ((min(max(sum, -beyond), beyond + 0xff) ^ old) & written);
    }

    Int4 sign = {};
    Int4 addend = {};
    Int4 wraps = {};  // 1 or 0.
    Comparison comparison;
    int32_t reference = 0;  // Its compared bits.
    int32_t compared = 0;
    int32_t written = 0;
    int32_t replaces = 0;  // A bit for each outcome that writes the reference.
  };

  [[gnu::always_inline]] Int8 test_any_depth(Place place, Float8 depth, Int8 covered) const {
    if (!depth_.address) return covered;
    if (depth_kind_ == Tests::depth_16) return test_depth<Tests::depth_16>(depth_, place, depth, covered);
    if (depth_kind_ == Tests::depth_24) return test_depth<Tests::depth_24>(depth_, place, depth, covered);
    return test_depth<Tests::depth_float>(depth_, place, depth, covered);
  }

  bool is_plain() const { return !stencil_.address && !tests_bounds_; }
  Int8 within_bounds(Place place) const;

  const RasterState* state_ = nullptr;
  Plane depth_;  // Each is there only if a test needs it.
  Plane stencil_;
  bool tests_bounds_ = false;
  Tests depth_kind_ = Tests::none;
  bool writes_depth_ = false;
  Comparison depth_comparison_;
  Float8 min_depth_ = {};
  Float8 max_depth_ = {};
  StencilFace faces_[2];  // The back, then the front.
};

}  // namespace scoria::engine
SCORIA_END_AVX2
