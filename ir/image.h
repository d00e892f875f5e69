// What an image instruction does, and where its operands are.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/ir.h"

namespace scoria::ir {

enum class ImageAction : uint32_t {
  // With a sampler and float coordinates.
  sample,  // The level comes from differences across the quad.
  sample_bias,
  sample_level,
  sample_gradient,
  gather,
  query_level,  // Gives the level that would be read, then the level of detail.
  // With integer coordinates. A cube is an array of its faces.
  fetch,  // Of a sampled image or a uniform texel buffer; has a level unless it is multisampled or a buffer.
  load,   // Of a storage image, a storage texel buffer or an input attachment.
  store,
  atomic,
  // With no coordinates. Has a level, and gives the size of each dimension and then the layers (whole cubes).
  query_size,
  query_counts,  // Gives the levels, then the samples.
};

enum class ImageDimension : uint32_t { one, two, three, cube, buffer };

struct ImageOperation {
  ImageAction action : 4 = ImageAction::sample;
  ImageDimension dimension : 3 = ImageDimension::two;
  uint32_t arrayed : 1 = 0;
  uint32_t multisampled : 1 = 0;
  uint32_t compares : 1 = 0;
  uint32_t has_offset : 1 = 0;
  uint32_t has_min_level : 1 = 0;
  uint32_t gathered_component : 2 = 0;
  // The shader's texel type: a ScalarType, and whether it has 16 bits. The instruction moves 32 bits even so.
  uint32_t texel_type : 2 = 0;
  uint32_t narrow_texels : 1 = 0;
  uint32_t unused : 15 = 0;

  static ImageOperation of(const Instr& instr) { return std::bit_cast<ImageOperation>(instr.get(Imm::image)); }
  uint32_t immediate() const { return std::bit_cast<uint32_t>(*this); }
  bool uses_sampler() const { return action <= ImageAction::query_level; }
};

// Where each group of operands starts among the extra operands, and its length, which may be 0.
struct ImageOperands {
  struct Group {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  explicit ImageOperands(ImageOperation operation);

  Group coordinates;  // Already divided, if the instruction was projective.
  Group layer;        // None for integer coordinates in a cube, whose third counts faces through all its layers.
  Group reference;
  Group level;  // Or the bias.
  Group gradient_x;
  Group gradient_y;
  Group min_level;
  Group offset;
  Group sample;
  Group texel;  // Four for a store. One for an atomic, whose comparand follows it if it has one.
  uint32_t count = 0;
};

size_t image_operand_count(const Instr& instr);

}  // namespace scoria::ir
