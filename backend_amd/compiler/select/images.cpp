// Image instructions, and the formatted buffer instructions that serve texel buffers.
#include <algorithm>
#include <bit>

#include "backend_amd/compiler/select/selection.h"
#include "ir/image.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using ir::ImageAction;
using ir::ImageDimension;
using Group = ir::ImageOperands::Group;

constexpr size_t first_operand = 2;  // After the two handles.

Opcode sampling_opcode(Traits wanted) {
  const auto* row = std::find_if(&info(Opcode::image_sample), opcode_table.data() + opcode_table.size(),
                                 [&](const OpcodeInfo& facts) { return facts.traits == wanted; });
  if (row == opcode_table.data() + opcode_table.size()) {
    fail(ErrorKind::unsupported, "the AMD device has no instruction that samples with these operands");
  }
  return static_cast<Opcode>(row - opcode_table.data());
}

class ImageSelection {
 public:
  ImageSelection(Selection& selection, const Instr& instr)
      : s(selection), instr_(instr), operation_(ir::ImageOperation::of(instr)), at_(operation_) {}

  Arg select() {
    if (operation_.dimension == ImageDimension::buffer) return select_for_buffer();
    if (operation_.uses_sampler()) return sample();
    if (operation_.action == ImageAction::query_size) return query_size();
    if (operation_.action == ImageAction::query_counts) return query_counts();
    for (const Group group : {at_.coordinates, at_.layer, at_.sample}) add(group);
    if (instr_.op != Op::image_read)
      return write(instr_.op == Op::image_write ? Opcode::image_store : atomic_opcode(Format::mimg, instr_));
    if (!has_level()) return read(Opcode::image_load, used());
    add(at_.level);
    return read(Opcode::image_load_mip, used());
  }

 private:
  Arg operand(Group group, uint32_t index = 0) const {
    return s.operand_of(instr_, first_operand + group.first + index);
  }
  uint32_t used() const { return ir::used_components(instr_); }
  bool has_level() const { return at_.level.count != 0 && operand(at_.level) != word(0); }
  Arg descriptor(unsigned size = 8) { return load_descriptor(s, instr_.operand(0), size); }

  void add(Group group, uint32_t most = 3) {
    for (uint32_t i = 0; i < std::min(group.count, most); ++i) addresses_.push_back(operand(group, i));
  }

  ImageDim dimension() const {
    switch (operation_.dimension) {
      case ImageDimension::one: return operation_.arrayed ? ImageDim::d1_array : ImageDim::d1;
      case ImageDimension::three: return ImageDim::d3;
      case ImageDimension::cube: return operation_.uses_sampler() ? ImageDim::cube : ImageDim::d2_array;
      default:
        if (operation_.multisampled) return operation_.arrayed ? ImageDim::d2_msaa_array : ImageDim::d2_msaa;
        return operation_.arrayed ? ImageDim::d2_array : ImageDim::d2;
    }
  }

  // Up to five addresses may be anywhere. More are side by side.
  std::array<Arg, 5> place_addresses() {
    std::array<Arg, 5> places;
    const size_t apart = addresses_.size() > places.size() ? 0 : addresses_.size();
    for (size_t i = 0; i < apart; ++i) places[i] = s.in_vgprs(addresses_[i]);
    if (apart == 0) places[0] = s.join_in_vgprs(addresses_);
    return places;
  }

  Inst& emit(Opcode opcode, Arg result, const std::array<Arg, 5>& places, Arg data, Arg image, Arg sampler = {}) {
    Inst& inst = s.emit(opcode, result, {places[0], data, image, sampler});
    for (size_t i = 1; i < places.size(); ++i)
      inst.src[Instruction::more_addresses + i - 1] = Emitter::operand(places[i]);
    inst.dim = dimension();
    inst.unorm = !sampler;
    return inst;
  }

  Inst::Freedom freedom() const {
    return operation_.action == ImageAction::load ? Inst::Freedom::until_store : Inst::Freedom::past_stores;
  }

  Arg read(Opcode opcode, uint32_t components) {
    const Arg image = descriptor();
    const Arg sampler =
        info(opcode).has(trait::samples) ? load_descriptor(s, instr_.operand(1), 4, sampler_descriptor_offset) : Arg{};
    const Arg result = s.new_vgprs(info(opcode).has(trait::gathers) ? 4 : std::popcount(components));
    Inst& inst = emit(opcode, result, place_addresses(), {}, image, sampler);
    inst.dmask = components;
    inst.freedom = freedom();
    return result;
  }

  Arg data_to_write() {
    if (instr_.op == Op::image_atomic) return atomic_data(s, instr_, first_operand + at_.texel.first);
    return s.join_in_vgprs(
        std::array{operand(at_.texel), operand(at_.texel, 1), operand(at_.texel, 2), operand(at_.texel, 3)});
  }

  Arg write(Opcode opcode) {
    const bool is_buffer = operation_.dimension == ImageDimension::buffer;
    const Arg image = descriptor(is_buffer ? 4 : 8);
    const std::array places = place_addresses();
    const Arg data = data_to_write();
    const Arg result = instr_.is_used() ? data.part(0) : Arg{};
    WithoutHelpers guard(s);
    if (is_buffer) {
      s.emit(opcode, result, {places[0], data, image, word(0)}).idxen = true;
    } else {
      emit(opcode, result, places, data, image).dmask = bit_mask(data.size);
    }
    s.last().glc = instr_.is_used();
    guard.end();
    return result;
  }

  // The place on the face, from 1 to 2, and then the face plus eight for each layer.
  void add_cube_coordinates() {
    using enum Opcode;
    const auto project = [&](Opcode opcode) {
      return s.op(opcode, {operand(at_.coordinates), operand(at_.coordinates, 1), operand(at_.coordinates, 2)});
    };
    Arg twice_major = project(v_cubema_f32);
    twice_major.abs = true;
    const Arg scale = s.op(v_rcp_f32, {twice_major});
    const Arg face = project(v_cubeid_f32);
    for (const Arg along : {project(v_cubesc_f32), project(v_cubetc_f32)}) {
      addresses_.push_back(s.op(v_fma_f32, {along, scale, float_word(1.5)}));
    }
    addresses_.push_back(at_.layer.count != 0 ? s.op(v_fma_f32, {operand(at_.layer), float_word(8), face}) : face);
  }

  Arg sample() {
    const ImageAction action = operation_.action;
    const bool is_cube = operation_.dimension == ImageDimension::cube;
    Traits traits = trait::loads | trait::samples;
    const auto take = [&](Group group, Traits flag, uint32_t most = 1) {
      add(group, most);
      if (group.count != 0) traits |= flag;
    };
    take(at_.offset, trait::has_offset);
    if (action == ImageAction::sample_bias) take(at_.level, trait::has_bias);
    take(at_.reference, trait::has_compare);
    for (const Group gradient : {at_.gradient_x, at_.gradient_y}) take(gradient, trait::has_gradients, is_cube ? 2 : 3);
    if (is_cube) {
      add_cube_coordinates();
    } else {
      add(at_.coordinates);
      add(at_.layer);
    }
    if (action == ImageAction::query_level) {
      if (operation_.arrayed && !is_cube) addresses_.push_back(word(0));
      return read(Opcode::image_get_lod, used());
    }
    if (action == ImageAction::sample_level && has_level()) {
      take(at_.level, trait::has_lod);
    } else if (action == ImageAction::sample_level || action == ImageAction::gather) {
      traits |= trait::lod_zero;
    }
    take(at_.min_level, trait::has_min_lod);
    if (action != ImageAction::gather) return read(sampling_opcode(traits), operation_.compares ? 1 : used());
    return read(sampling_opcode(traits | trait::gathers),
                operation_.compares ? 1 : 1U << operation_.gathered_component);
  }

  Arg query_size() {
    add(at_.level);
    const Arg size = read(Opcode::image_get_resinfo, used());
    if (operation_.dimension != ImageDimension::cube || (used() & 4) == 0) return size;
    // Faces to cubes: (x * ceil(2^34 / 6)) >> 34.
    const Arg layers = size.part(std::popcount(used() & 3));
    s.emit(Opcode::v_lshrrev_b32, layers, {word(2), s.op(Opcode::v_mul_hi_u32, {layers, word(0xaaaaaaab)})});
    return size;
  }

  // A multisampled image keeps the logarithm of its samples in place of its last level. The top bit of the type is set
  // in all but a null descriptor, which has no samples.
  Arg query_counts() {
    Arg levels = word(1);
    Arg samples = word(1);
    if (operation_.multisampled) {
      const Arg fields = descriptor().part(3);
      const Arg exists = bit_field(s, fields, 31, 1);
      samples = integer_arithmetic(s, Op::ishl, exists, bit_field(s, fields, 16, 4));
    } else {
      addresses_.push_back(word(0));
      levels = read(Opcode::image_get_resinfo, 8);
    }
    return s.join_in_vgprs(std::array{levels, samples, word(0), word(0)});
  }

  Arg select_for_buffer() {
    using enum Opcode;
    static constexpr std::array loads = {buffer_load_format_x, buffer_load_format_xy, buffer_load_format_xyz,
                                         buffer_load_format_xyzw};
    if (operation_.action == ImageAction::query_size) return descriptor(4).part(2);
    add(at_.coordinates);
    if (instr_.op != Op::image_read)
      return write(instr_.op == Op::image_write ? buffer_store_format_xyzw : atomic_opcode(Format::mubuf, instr_));
    const Arg result = s.new_vgprs(4);
    const uint8_t words = std::bit_width(used());
    Inst& load = s.emit(loads[words - 1], result.part(0, words), {place_addresses()[0], {}, descriptor(4), word(0)});
    load.idxen = true;
    load.freedom = freedom();
    return result;
  }

  Selection& s;
  const Instr& instr_;
  const ir::ImageOperation operation_;
  const ir::ImageOperands at_;
  std::vector<Arg> addresses_;
};

}  // namespace

Arg select_image(Selection& s, const Instr& instr) { return ImageSelection(s, instr).select(); }

}  // namespace scoria::amd
