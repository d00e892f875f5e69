#include "backend_amd/device/textures.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "backend_amd/device/image_layout.h"
#include "codegen/texture_descriptor.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using ir::ImageAction;
using ir::ImageDimension;
using Lanes = ImageRequest::Lanes;
using Direction = std::array<float, 3>;

ImageAction action_of(const ImageRequest& request) {
  const OpcodeInfo& opcode = info(request.opcode);
  if (opcode.atomic() != Atomic::none) return ImageAction::atomic;
  if (opcode.has(trait::stores)) return ImageAction::store;
  if (!opcode.has(trait::samples)) return request.lod ? ImageAction::fetch : ImageAction::load;
  if (request.opcode == Opcode::image_get_lod) return ImageAction::query_level;
  if (opcode.has(trait::gathers)) return ImageAction::gather;
  if (opcode.has(trait::has_lod | trait::lod_zero)) return ImageAction::sample_level;
  if (request.bias) return ImageAction::sample_bias;
  return request.ddx[0] ? ImageAction::sample_gradient : ImageAction::sample;
}

ir::ImageOperation operation_of(const ImageRequest& request) {
  const ImageDim dim = request.dim;
  ir::ImageOperation operation;
  operation.action = action_of(request);
  const bool is_cube = dim == ImageDim::cube && operation.uses_sampler();
  operation.dimension = is_cube                                            ? ImageDimension::cube
                        : dim == ImageDim::d3                              ? ImageDimension::three
                        : dim == ImageDim::d1 || dim == ImageDim::d1_array ? ImageDimension::one
                                                                           : ImageDimension::two;
  operation.arrayed = dim >= ImageDim::cube && dim != ImageDim::d2_msaa;
  operation.multisampled = dim >= ImageDim::d2_msaa;
  operation.compares = request.compare != nullptr;
  operation.has_offset = request.offset && !is_cube;
  if (operation.action == ImageAction::gather) {
    operation.gathered_component = std::countr_zero(request.dmask) & 3;
  } else {
    operation.has_min_level = request.min_lod != nullptr;
  }
  return operation;
}

ir::AtomicOp atomic_of(const OpcodeInfo& opcode) {
  using enum ir::AtomicOp;
  switch (opcode.atomic()) {
    case Atomic::none:
    case Atomic::add:
    case Atomic::subtract: return add;
    case Atomic::swap: return exchange;
    case Atomic::compare_swap: return compare_exchange;
    case Atomic::min: return is_signed(opcode.dst) ? imin : umin;
    case Atomic::max: return is_signed(opcode.dst) ? imax : umax;
    case Atomic::bit_and: return iand;
    case Atomic::bit_or: return ior;
    case Atomic::bit_xor: return ixor;
    default: fail(ErrorKind::unsupported, "the texture unit lacks atomics that wrap");
  }
}

// A place on a face, from -1 to 1, as a direction whose length along the face's own axis is `outwards`.
Direction from_face(uint32_t face, float s, float t, float outwards) {
  const float sign = face % 2 == 0 ? 1 : -1;
  if (face < 2) return {sign * outwards, -t, -sign * s};
  return face < 4 ? Direction{s, sign * outwards, sign * t} : Direction{sign * s, -t, sign * outwards};
}

class Rows : public codegen::TextureRows {
 public:
  Rows(const ImageRequest& request, ir::ImageOperation operation)
      : TextureRows(operation, request.wave_size, request.active), request_(request), lanes_(request.wave_size) {
    operation.dimension == ImageDimension::cube ? put_directions() : put_coordinates();
    put(reference, &request.compare);
    put(level, request.bias ? &request.bias : &request.lod);
    put(min_level, &request.min_lod);
    put(texel, request.data.data());
    put_offsets();
    const Atomic atomic = info(request.opcode).atomic();
    if (atomic == Atomic::compare_swap) put({count, 1}, &request.data[1]);
    if (atomic == Atomic::subtract) {
      for (uint32_t& operand : row(texel.first)) operand = 0 - operand;
    }
  }

 private:
  void put_coordinates() {
    const Lanes* next = request_.coordinates.data();
    for (const Group group : {coordinates, layer, sample}) {
      put(group, next);
      next += group.count;
    }
    put(gradient_x, request_.ddx.data());
    put(gradient_y, request_.ddy.data());
  }

  // The shader has projected its direction: s and t are from 1 to 2, and the third number is face + 8 * layer. The
  // routines want a direction, which must point at that same face.
  void put_directions() {
    constexpr float inside = 1 - 0x1p-22F;
    for (uint32_t lane = 0; lane < lanes_; ++lane) {
      const auto read = [&](Lanes source) { return std::bit_cast<float>(source[lane]); };
      const auto on_face = [&](Lanes source) { return std::clamp(2 * read(source) - 3, -inside, inside); };
      const auto write = [&](Group group, const Direction& vector) {
        for (uint32_t i = 0; i < group.count; ++i) row(group.first + i)[lane] = std::bit_cast<uint32_t>(vector[i]);
      };
      const float third = read(request_.coordinates[2]);
      const uint32_t number = third > 0 ? std::lround(std::min(third, 0x1p20F)) : 0;
      const uint32_t face = number % 8;
      const uint32_t cube = number / 8;
      write(coordinates, from_face(face, on_face(request_.coordinates[0]), on_face(request_.coordinates[1]), 1));
      write(layer, {static_cast<float>(cube)});
      if (gradient_x.count == 0) continue;
      write(gradient_x, from_face(face, 2 * read(request_.ddx[0]), 2 * read(request_.ddx[1]), 0));
      write(gradient_y, from_face(face, 2 * read(request_.ddy[0]), 2 * read(request_.ddy[1]), 0));
    }
  }

  void put_offsets() {
    for (uint32_t axis = 0; axis < offset.count; ++axis) {
      std::transform(request_.offset, request_.offset + lanes_, row(offset.first + axis).begin(),
                     [&](uint32_t packed) { return static_cast<uint32_t>(sign_extend(packed >> 8 * axis & 0x3f, 6)); });
    }
  }

  const ImageRequest& request_;
  uint32_t lanes_;
};

void query_size(const ImageRequest& request, const codegen::TextureHeader& texture) {
  const auto [width, height, layers] = texture.extent;
  for (uint32_t lane = 0; lane < request.wave_size; ++lane) {
    const uint32_t level = request.lod[lane];
    const auto reduce = [&](uint32_t size) { return level < texture.level_count ? level_size(size, level) : 0; };
    request.result[0][lane] = reduce(width);
    request.result[1][lane] = request.dim == ImageDim::d1_array ? layers : reduce(height);
    request.result[2][lane] = request.dim == ImageDim::d3 ? reduce(layers) : layers;
    request.result[3][lane] = texture.level_count;
  }
}

void check_modelled(const ImageRequest& request, const codegen::TextureHeader& texture) {
  const OpcodeInfo& opcode = info(request.opcode);
  const bool may_leave_first_level =
      opcode.has(trait::gathers) ? !opcode.has(trait::lod_zero) : opcode.has(trait::stores) && request.lod;
  if (may_leave_first_level && texture.level_count > 1) {
    fail(ErrorKind::unsupported, "the texture unit gathers from and stores to a view's first level only");
  }
}

}  // namespace

void Textures::execute(const ImageRequest& request, const AddressSpace& /*memory*/) {
  const View& view = find_view(request);
  if (!view.texture) {
    for (uint32_t* result : request.result) std::fill_n(result, request.wave_size, 0);
    return;
  }
  if (request.opcode == Opcode::image_get_resinfo) return query_size(request, *view.texture);
  check_modelled(request, *view.texture);

  const ir::ImageOperation operation = operation_of(request);
  const ImageAction action = operation.action;
  const uint8_t components = action == ImageAction::gather   ? 0xf
                             : action == ImageAction::atomic ? 1
                             : action == ImageAction::store  ? 0
                                                             : request.dmask;
  const ir::AtomicOp atomic_op = atomic_of(info(request.opcode));
  const void* sampler = operation.uses_sampler() ? find_sampler(request, view.has_integers) : nullptr;

  Rows rows(request, operation);
  rows.run(*view.texture, sampler, components, atomic_op);
  for (uint32_t i = 0; i < request.result.size(); ++i) {
    if ((components >> i & 1) != 0) std::ranges::copy(rows.row(i), request.result[i]);
  }
}

const Textures::View& Textures::find_view(const ImageRequest& request) {
  ImageDescriptor words;
  std::copy_n(request.image, words.size(), words.begin());
  return views_.find(words, [&] {
    const std::optional<DecodedImage> image = decode_image(words);
    return image ? View{host_.make_view(image->view), image->has_integers} : View();
  });
}

const void* Textures::find_sampler(const ImageRequest& request, bool for_integers) {
  SamplerDescriptor words;
  std::copy_n(request.sampler, words.size(), words.begin());
  const auto decode = [&] {
    codegen::SamplerDescription description = decode_sampler(words, for_integers);
    description.unnormalized |= request.unorm;
    return host_.make_sampler(description);
  };
  return samplers_.find({words, for_integers, request.unorm}, decode).get();
}

}  // namespace scoria::amd
