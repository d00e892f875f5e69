#include <algorithm>

#include "backend_intel/device/units.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

using ir::ImageAction;
using ir::ImageDimension;

// In the order of `names`.
enum Parameter : uint8_t {
  u,
  v,
  r,
  ai,
  dudx,
  dvdx,
  drdx,
  dudy,
  dvdy,
  drdy,
  offu,
  offv,
  ref,
  lod,
  bias,
  mlod,
  si,
  unused
};
constexpr std::array<std::string_view, unused> names = {"u",    "v",    "r",    "ai",   "dudx", "dvdx",
                                                        "drdx", "dudy", "dvdy", "drdy", "offu", "offv",
                                                        "ref",  "lod",  "bias", "mlod", "si"};

const std::vector<Parameter>& parameters_of(SamplerOperation operation) {
  static const auto all = [] {
    std::array<std::vector<Parameter>, 32> lists;
    for (size_t code = 0; code < lists.size(); ++code) {
      for (std::string_view rest = parameter_names(static_cast<SamplerOperation>(code)).value_or(""); !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find(' '));
        lists[code].push_back(static_cast<Parameter>(std::ranges::find(names, name) - names.begin()));
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      }
    }
    return lists;
  }();
  return all[static_cast<size_t>(operation)];
}

ImageAction action_of(SamplerOperation operation) {
  switch (operation) {
    case SamplerOperation::sample:
    case SamplerOperation::sample_c: return ImageAction::sample;
    case SamplerOperation::sample_b:
    case SamplerOperation::sample_b_c: return ImageAction::sample_bias;
    case SamplerOperation::sample_l:
    case SamplerOperation::sample_l_c:
    case SamplerOperation::sample_lz:
    case SamplerOperation::sample_c_lz: return ImageAction::sample_level;
    case SamplerOperation::sample_d:
    case SamplerOperation::sample_d_c: return ImageAction::sample_gradient;
    case SamplerOperation::ld:
    case SamplerOperation::ld_lz:
    case SamplerOperation::ld2dms_w: return ImageAction::fetch;
    case SamplerOperation::lod: return ImageAction::query_level;
    case SamplerOperation::resinfo: return ImageAction::query_size;
    case SamplerOperation::sampleinfo: return ImageAction::query_counts;
    default: return ImageAction::gather;
  }
}

// A message that has been checked and taken apart.
class Request {
 public:
  explicit Request(const Message& message)
      : message_(message),
        decoded_(known(SamplerMessage::decode(message.descriptor), "sampler message")),
        action_(action_of(decoded_.operation)) {
    expect_lanes(message, decoded_.lanes);
    if (action_ == ImageAction::sample_gradient) expect_lanes(message, 8);
    expect_registers(message.payload, "payload", 1, max_sampler_registers);
    const unsigned channel_registers = decoded_.lanes / register_dwords;
    if (has_header(message)) {
      controls_ = known(SamplerControls::decode(message.payload[2]), "controls in a sampler message's header");
      sampler_pointer_ = message.payload[3];
    } else {
      if (decoded_.needs_header()) broken(Rule::message, "this message needs a header");
      expect_registers(message.response, "response", channel_registers, 4 * channel_registers);
      controls_.channels = bit_mask(message.response.size() / decoded_.lanes);
    }
    const unsigned response = std::popcount(controls_.channels) * channel_registers;
    expect_registers(message.response, "response", response, response);
    take_parameters(message.payload.subspan(has_header(message) ? register_dwords : 0));
  }

  void answer(StateHeap& heap) const {
    const SurfaceState& surface = heap.surface(decoded_.binding, message_.extended_descriptor);
    if (action_ == ImageAction::query_size) {
      if (const std::optional<Allocation> raw = decode_raw_buffer(surface)) return answer_number(raw->size);
    }
    const Texture& texture = heap.texture(surface);
    if (!texture.header) return answer_number(0);
    if (action_ == ImageAction::query_size) return answer_size(texture);
    if (action_ == ImageAction::query_counts) return answer_number(texture.header->samples);
    const ir::ImageOperation operation = operation_on(texture);
    codegen::TextureRows rows(operation, decoded_.lanes, message_.enabled);
    fill(rows);
    const uint8_t components = action_ == ImageAction::gather        ? 0xf
                               : action_ == ImageAction::query_level ? controls_.channels & 3
                                                                     : controls_.channels;
    const void* sampler = operation.uses_sampler() ? heap.sampler(sampler_pointer_, decoded_.sampler) : nullptr;
    rows.run(*texture.header, sampler, components);
    respond_with(message_, controls_.channels, [&](unsigned channel, unsigned lane) {
      return components >> channel & 1 ? rows.row(channel)[lane] : 0;
    });
  }

 private:
  void answer_number(uint32_t number) const {
    respond_with(message_, controls_.channels, [&](unsigned channel, unsigned) { return channel == 0 ? number : 0; });
  }

  void take_parameters(std::span<const uint32_t> words) {
    const std::vector<Parameter>& list = parameters_of(decoded_.operation);
    const size_t count = words.size() / decoded_.lanes;
    if (words.size() % decoded_.lanes != 0 || count > list.size() || (count == 0 && !list.empty())) {
      broken(Rule::message, "its payload is not the first of the parameters \"{}\"",
             *parameter_names(decoded_.operation));
    }
    for (size_t i = 0; i < count; ++i) parameters_[list[i]] = &words[i * decoded_.lanes];
  }

  ir::ImageOperation operation_on(const Texture& texture) const {
    ir::ImageOperation operation = texture.operation(action_);
    if (operation.uses_sampler() && (operation.multisampled || texture.dimension == ImageDimension::buffer)) {
      fail(ErrorKind::invalid_input, "a buffer or a multisampled surface cannot be filtered");
    }
    if (action_ == ImageAction::gather && texture.dimension != ImageDimension::two &&
        texture.dimension != ImageDimension::cube) {
      fail(ErrorKind::invalid_input, "only a 2D surface or a cube can be gathered from");
    }
    // A fetch checks v even if the surface is one row.
    if (action_ == ImageAction::fetch && texture.dimension == ImageDimension::one) operation.arrayed = 1;
    const bool has_offset =
        parameters_[offu] || controls_.offset_u != 0 || controls_.offset_v != 0 || controls_.offset_r != 0;
    operation.has_offset = has_offset && operation.dimension != ImageDimension::cube;
    operation.compares = parameters_[ref] != nullptr;
    operation.has_min_level = parameters_[mlod] != nullptr;
    operation.gathered_component = action_ == ImageAction::gather ? controls_.gathered : 0;
    return operation;
  }

  void fill(codegen::TextureRows& rows) const {
    rows.put(rows.coordinates, &parameters_[u]);
    rows.put(rows.layer, &parameters_[u + rows.coordinates.count]);
    rows.put(rows.reference, &parameters_[ref]);
    rows.put(rows.level, &parameters_[action_ == ImageAction::sample_bias ? bias : lod]);
    rows.put(rows.gradient_x, &parameters_[dudx]);
    rows.put(rows.gradient_y, &parameters_[dudy]);
    rows.put(rows.min_level, &parameters_[mlod]);
    rows.put(rows.sample, &parameters_[si]);
    const std::array shared = {controls_.offset_u, controls_.offset_v, controls_.offset_r};
    for (uint32_t axis = 0; axis < rows.offset.count; ++axis) {
      const uint32_t* own = axis < 2 ? parameters_[offu + axis] : nullptr;
      const std::span<uint32_t> row = rows.row(rows.offset.first + axis);
      for (size_t lane = 0; lane < row.size(); ++lane) row[lane] = shared[axis] + (own ? sign_extend(own[lane], 6) : 0);
    }
  }

  void answer_size(const Texture& texture) const {
    const codegen::TextureHeader& header = *texture.header;
    const ImageDimension dimension = texture.dimension;
    const unsigned axes = dimension == ImageDimension::three ? 3 : dimension == ImageDimension::one ? 1 : 2;
    const uint32_t layers = header.extent[2] / (dimension == ImageDimension::cube ? 6 : 1);
    respond_with(message_, controls_.channels, [&](unsigned channel, unsigned lane) {
      const uint32_t level = parameters_[lod][lane];
      if (channel == 3) return header.level_count;
      if (level >= header.level_count || channel > axes) return 0U;
      return channel < axes ? codegen::level_size(header.extent[channel], level) : layers;
    });
  }

  const Message& message_;
  SamplerMessage decoded_;
  ImageAction action_;
  SamplerControls controls_;
  uint32_t sampler_pointer_ = 0;
  std::array<const uint32_t*, unused + 1> parameters_ = {};
};

}  // namespace

void Sampler::receive(const Message& message, const AddressSpace& /*memory*/) { Request(message).answer(heap_); }

}  // namespace scoria::intel
