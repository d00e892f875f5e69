// Image instructions: messages to the sampler, and typed messages to the data port.
#include <algorithm>

#include "backend_intel/compiler/select/messages.h"
#include "backend_intel/isa/graphics_messages.h"
#include "ir/image.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

using ir::ImageAction;
using Group = ir::ImageOperands::Group;

constexpr size_t first_operand = 2;  // After the two handles.
constexpr uint8_t typed_lanes = 8;

struct SamplerCall {
  SamplerOperation operation = SamplerOperation::resinfo;
  std::vector<Arg> parameters = {};  // One of no bank is not looked at.
  uint8_t channels = 1;
  Arg surface = {};
  Arg sampler = immediate(0);
  SamplerControls controls = {};
  bool is_uniform = false;
};

Arg sampler_header(Selection& s, const SamplerCall& call) {
  const Arg header = s.new_registers(1);
  s.emit_unmasked(register_dwords, Opcode::mov, header, immediate(0));
  SamplerControls controls = call.controls;
  controls.channels = bit_mask(call.channels);
  if (controls.dword() != 0) s.copy(header.part(2), immediate(controls.dword()));
  if (!call.sampler.is_immediate()) {
    s.emit(Opcode::add, header.part(3), s.in_scalar(call.sampler), immediate(sampler_state_offset));
  }
  return header;
}

Selection::Vector call_sampler(Selection& s, SamplerCall call) {
  std::vector<Arg>& parameters = call.parameters;
  while (parameters.size() > 1 && (!parameters.back() || parameters.back() == immediate(0))) parameters.pop_back();
  SamplerMessage message = {call.operation, binding_of(call.surface),
                            static_cast<uint8_t>(call.sampler.is_immediate() ? call.sampler.number : 0)};
  const bool has_header = message.needs_header() || !call.sampler.is_immediate() || call.controls.dword() != 0;
  const bool has_gradients =
      call.operation == SamplerOperation::sample_d || call.operation == SamplerOperation::sample_d_c;
  const bool is_narrow = has_gradients || call.is_uniform || 2 * parameters.size() + has_header > max_sampler_registers;
  message.lanes = is_narrow ? 8 : s.half_width();

  Request request = {.send = {Sfid::sampler, message.descriptor()},
                     .lanes = message.lanes,
                     .surface = call.surface,
                     .header = has_header ? sampler_header(s, call) : Arg{},
                     .results = call.channels,
                     .is_uniform = call.is_uniform};
  (has_header ? request.second : request.first).words = std::move(parameters);
  return send(s, request);
}

Selection::Vector query(Selection& s, Arg surface, SamplerOperation operation, Arg level, uint8_t channels) {
  return call_sampler(s, {.operation = operation,
                          .parameters = std::vector(level ? 1 : 0, level),
                          .channels = channels,
                          .surface = surface,
                          .is_uniform = s.has_scalars && level.is_scalar()});
}

class ImageSelection {
 public:
  ImageSelection(Selection& selection, const Instr& instr)
      : s(selection),
        instr_(instr),
        operation_(ir::ImageOperation::of(instr)),
        at_(operation_),
        surface_(s.operand_of(instr, 0)),
        channels_(instr.op == Op::image_read ? std::bit_width(used_components(instr)) : 0) {
    for (uint32_t i = 0; i < at_.coordinates.count; ++i) place_[i] = operand(at_.coordinates, i);
    place_[at_.coordinates.count] = operand(at_.layer);
  }

  Selection::Vector select() {
    switch (operation_.action) {
      case ImageAction::query_size: return query(s, surface_, SamplerOperation::resinfo, operand(at_.level), channels_);
      case ImageAction::query_counts:
        return {query(s, surface_, SamplerOperation::resinfo, immediate(0), 4)[3],
                query(s, surface_, SamplerOperation::sampleinfo, {}, 1)[0], immediate(0), immediate(0)};
      case ImageAction::fetch: return fetch();
      case ImageAction::load: return may_be_attachment() ? fetch() : access();
      default: return operation_.uses_sampler() ? sample() : access();
    }
  }

 private:
  Arg operand(Group group, uint32_t index = 0) const {
    return index < group.count ? s.operand_of(instr_, first_operand + group.first + index) : Arg{};
  }

  // The sampler takes twice the lanes of a typed message, but does not see the shader's own writes.
  bool may_be_attachment() const {
    return s.shader.info.reads_attachments && s.analyses.memory_is_constant &&
           operation_.dimension == ir::ImageDimension::two;
  }

  Selection::Vector fetch() {
    const auto [u, v, r, layer_of_cube] = place_;
    const Arg level = operand(at_.level);
    SamplerCall call = {SamplerOperation::ld, {u, v ? v : immediate(0), level, r}, channels_, surface_};
    if (operation_.multisampled) {
      call.operation = SamplerOperation::ld2dms_w;
      call.parameters = {operand(at_.sample), immediate(0), immediate(0), u, v, r};
    } else if (!level || level == immediate(0)) {
      call.operation = SamplerOperation::ld_lz;
      call.parameters = {u, v, r};
    }
    return call_sampler(s, std::move(call));
  }

  SamplerOperation sampling_operation(bool has_lane_offsets) const {
    using enum SamplerOperation;
    const bool compares = operation_.compares;
    switch (operation_.action) {
      case ImageAction::sample: return compares ? sample_c : sample;
      case ImageAction::sample_bias: return compares ? sample_b_c : sample_b;
      case ImageAction::sample_level:
        if (operand(at_.level) == immediate(0)) return compares ? sample_c_lz : sample_lz;
        return compares ? sample_l_c : sample_l;
      case ImageAction::sample_gradient: return compares ? sample_d_c : sample_d;
      case ImageAction::gather:
        if (has_lane_offsets) return compares ? gather4_po_c : gather4_po;
        return compares ? gather4_c : gather4;
      default: return lod;
    }
  }

  // Returns whether the offsets fit the header.
  bool set_offsets(SamplerControls& controls) const {
    std::array<int8_t, 3> offsets = {};
    for (uint32_t i = 0; i < at_.offset.count; ++i) {
      const Arg offset = operand(at_.offset, i);
      if (!offset.is_immediate() || offset.number + 8 >= 16) return false;
      offsets[i] = static_cast<int8_t>(offset.number);
    }
    controls = {offsets[0], offsets[1], offsets[2]};
    return true;
  }

  Selection::Vector sample() {
    SamplerCall call = {.channels = channels_, .surface = surface_, .sampler = s.operand_of(instr_, 1)};
    const bool has_lane_offsets = !set_offsets(call.controls);
    if (has_lane_offsets && operation_.action != ImageAction::gather) {
      fail(ErrorKind::unsupported, "the Intel device takes only constant texel offsets from -8 to 7, but for gathers");
    }
    call.operation = sampling_operation(has_lane_offsets);
    call.controls.gathered = operation_.gathered_component;
    std::vector<Arg>& parameters = call.parameters;
    if (operation_.compares) parameters.push_back(operand(at_.reference));
    const bool has_level_zero = operation_.action == ImageAction::sample_level && operand(at_.level) == immediate(0);
    if (at_.level.count != 0 && !has_level_zero) parameters.push_back(operand(at_.level));
    for (uint32_t i = 0; i < place_.size(); ++i) {
      if (i == 2 && has_lane_offsets)
        parameters.insert(parameters.end(), {operand(at_.offset), operand(at_.offset, 1)});
      parameters.push_back(place_[i]);
      if (i < 3 && at_.gradient_x.count != 0) {
        parameters.insert(parameters.end(), {operand(at_.gradient_x, i), operand(at_.gradient_y, i)});
      }
    }
    parameters.push_back(operand(at_.min_level));
    return call_sampler(s, std::move(call));
  }

  Selection::Vector access() {
    TypedMessage message = {.binding = binding_of(surface_), .components = static_cast<uint8_t>(bit_mask(channels_))};
    Request request = {.lanes = typed_lanes, .surface = surface_, .results = channels_};
    request.first.words.assign(place_.begin(), place_.begin() + at_.coordinates.count + at_.layer.count);
    if (operation_.multisampled) {
      request.first.words.resize(3, immediate(0));
      request.first.words.push_back(operand(at_.sample));
    }
    if (instr_.op == Op::image_write) {
      message.access = Access::write;
      message.components = bit_mask(at_.texel.count);
      for (uint32_t i = 0; i < at_.texel.count; ++i) request.second.words.push_back(operand(at_.texel, i));
    } else if (instr_.op == Op::image_atomic) {
      AtomicData atomic = atomic_data(s, instr_, first_operand + at_.texel.first);
      message = {Access::atomic, message.binding, false, 1, atomic.operation, instr_.is_used()};
      request.second = std::move(atomic.data);
      request.results = instr_.is_used();
    }
    request.has_effect = request.skips_helpers = instr_.op != Op::image_read;
    request.send = {Sfid::data_cache1, message.descriptor()};
    message.is_upper_half = true;
    request.upper_descriptor = message.descriptor();
    return send(s, request);
  }

  Selection& s;
  const Instr& instr_;
  const ir::ImageOperation operation_;
  const ir::ImageOperands at_;
  const Arg surface_;
  const uint8_t channels_;
  std::array<Arg, 4> place_;  // The coordinates, and then the layer.
};

}  // namespace

Arg select_image(Selection& s, const Instr& instr) { return s.define_parts(instr, ImageSelection(s, instr).select()); }

Arg select_buffer_size(Selection& s, const Instr& instr) {
  return query(s, s.operand_of(instr, 0), SamplerOperation::resinfo, immediate(0), 1)[0];
}

}  // namespace scoria::intel
