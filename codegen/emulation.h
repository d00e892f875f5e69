// What a back end whose code runs on an emulator offers beyond Backend, and what the driver lends it in return.
//
// Such a target's vertex and fragment shaders are not fused with the fixed-function work (see
// fixed_function/stages/unfused.h). The engine does that work, and hands the shaders their invocations.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "codegen/binary.h"
#include "codegen/descriptions.h"
#include "codegen/executable.h"
#include "ir/fragment_rows.h"
#include "support/error.h"

namespace scoria::codegen {

// The texels that a descriptor's bytes reach.
struct DecodedView {
  struct Level {
    std::byte* address = nullptr;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t layers = 0;  // Or the depth.
    uint32_t row_pitch = 0;
    uint32_t sample_pitch = 0;
    uint32_t layer_pitch = 0;
  };

  VkFormat format = VK_FORMAT_UNDEFINED;
  Swizzles swizzles = no_swizzles;
  uint32_t samples = 1;
  uint32_t level_count = 1;
  std::array<Level, max_image_levels> levels = {};
};

// One Vulkan device's memory and texture unit. Any thread may call it.
class EmulationHost {
 public:
  // The live allocation that holds the address. Empty if there is none.
  virtual std::span<std::byte> find_allocation(uint64_t address) const = 0;
  // These make the first two arguments of TextureHeader::access. The first throws Error unless the texels lie in one
  // live allocation.
  virtual std::shared_ptr<const TextureHeader> make_view(const DecodedView& view) const = 0;
  virtual std::shared_ptr<const void> make_sampler(const SamplerDescription& sampler) const = 0;
  // Soon after it is set, running code throws Error. It may be null.
  virtual const std::atomic<bool>* stop_flag() const { return nullptr; }

 protected:
  ~EmulationHost() = default;
};

using Vector = std::array<uint32_t, 4>;

struct VertexBinding {
  MemoryRange memory;
  uint32_t stride = 0;
};

// The four components of an attribute, for each of a few vertices.
inline constexpr uint32_t fetched_vertices = 8;
using AttributeRows = std::array<std::array<uint32_t, fetched_vertices>, 4>;

struct VertexBatch {
  std::span<const VertexBinding> bindings;  // For a shader that fetches its own attributes.
  // For one that does not. `first` is a multiple of fetched_vertices.
  std::function<void(uint32_t location, uint32_t first, AttributeRows& rows)> fetch = {};
  // For the first kind with dynamic vertex input, in place of `bindings`: lists of a word for each vertex. A wave's
  // binding 0 starts at its own first word, and the stride leads from one list to the next.
  VertexBinding fetched = {};
  // For each vertex, with their bases.
  std::span<const uint32_t> vertex_indices;
  std::span<const uint32_t> instance_indices;
  uint32_t base_vertex = 0;
  uint32_t base_instance = 0;
  uint32_t draw_index = 0;
  uint32_t view_index = 0;

  // A shaded vertex is `stride` vectors, and the rest are places among those. 0 is none.
  Vector* vertices = nullptr;
  uint32_t stride = 0;
  uint32_t position = 0;
  uint32_t extras = 0;     // Point size, layer and viewport, which are 1.0, 0 and 0 unless written.
  uint32_t distances = 0;  // They end where the varyings start.
  uint32_t varyings = 0;   // They end with the vertex.
};

struct FragmentQuad {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t coverage = 0;  // Bit 4 * sample + lane.
  // For each location: the provoking vertex's words, and the differences from those to vertices 1 and 2.
  const std::array<Vector, 3>* varyings = nullptr;
  uint32_t front_facing = 0;
  uint32_t primitive_id = 0;
  uint32_t layer = 0;
  uint32_t viewport = 0;

  // A bit for each that is covered.
  uint32_t samples_of(uint32_t lane) const {
    const uint32_t spread = coverage >> lane & 0x1111;
    return (spread | spread >> 3 | spread >> 6 | spread >> 9) & 0xf;
  }
};

struct FragmentWave {
  std::span<const FragmentQuad> quads;  // At least one is covered.
  std::optional<uint32_t> sample;       // The one to shade, if the shader runs for each.
  const ir::InputRows* inputs = nullptr;
  ir::OutputRows* outputs = nullptr;

  // A bit for each of a quad's four that is no helper.
  uint32_t covered_lanes(size_t quad) const {
    const uint32_t all = quads[quad].coverage;
    return (sample ? all >> 4 * *sample : all | all >> 4 | all >> 8 | all >> 12) & 0xf;
  }
};

// What the waves of a draw share.
struct FragmentConstants {
  uint32_t view_index = 0;
  std::array<std::array<float, 2>, 4> sample_positions = {};
};

// Runs the waves of one list of quads, on the thread that made it.
class FragmentLauncher {
 public:
  virtual ~FragmentLauncher() = default;
  virtual void shade(const FragmentWave& wave) = 0;

  // It lives in the caller's scratch memory.
  static void* operator new(size_t /*size*/, std::byte* scratch) { return scratch; }
  static void operator delete(void* /*scratch*/) {}
};

// Its members throw Error when the code breaks a rule of the hardware, or is of another stage.
class EmulatedShader : public Executable {
 public:
  void call(const DispatchState*, const void*, std::byte*) const final {
    fail(ErrorKind::internal, "the host cannot call a GPU's code");
  }
  // The most that FragmentLauncher::shade takes: a multiple of 16.
  virtual uint32_t wave_lanes() const = 0;
  virtual void shade_vertices(const DispatchState& state, const VertexBatch& batch, std::byte* scratch) const = 0;
  // A bit for each ir::input_row that a fragment shader needs.
  virtual uint32_t input_rows() const = 0;
  virtual std::unique_ptr<FragmentLauncher> start_fragments(const DispatchState& state,
                                                            const FragmentConstants& constants,
                                                            std::byte* scratch) const = 0;
};

// For a target with no unit that fetches vertices. Binding N is the buffer N descriptors after `first_handle`, and its
// stride is the ir::Op::argument N after `first_stride`.
struct ShaderVertexFetch {
  uint32_t first_handle = 0;
  uint32_t first_stride = 0;
};

struct EmulationInfo {
  uint32_t image_alignment = 0;
  uint32_t border_slots = 0;                           // For custom colours.
  std::optional<ShaderVertexFetch> vertex_fetch = {};  // Without it, VertexBatch::fetch is used.
};

class EmulatedTarget {
 public:
  virtual const EmulationInfo& emulation_info() const = 0;
  virtual PlaneLayout lay_out(const ImageShape& shape) const = 0;
  virtual bool has_texel_buffers_of(VkFormat format) const = 0;
  // The host outlives the result. Backend::load has none, so its code reaches no image, and any address.
  virtual std::unique_ptr<EmulatedShader> load_on(const EmulationHost& host, const Binary& binary) const = 0;

 protected:
  ~EmulatedTarget() = default;
};

}  // namespace scoria::codegen
