// Generates the code that runs one kind of image instruction on one kind of view and sampler.
#pragma once

#include "fixed_function/sampling/state.h"
#include "ir/image.h"

namespace scoria::fixed_function {

class Generator;

struct TextureKey {
  ViewState view;
  SamplerState sampler;
  ir::ImageOperation operation;  // Any but a query of size or counts.
  uint16_t caller_lanes = 0;
  uint8_t components = 0;  // A bit for each that is used.
  ir::AtomicOp atomic_op = {};
};

// Clears the state that cannot change the result, so that more keys share a routine.
TextureKey normalize(TextureKey key);

// The routine takes its caller's lanes this many at a time.
uint32_t routine_lanes(const TextureKey& key);

// The key is a normalized one. The routine's data is a TextureCall.
void generate_texture_routine(Generator& g, const TextureKey& key);

}  // namespace scoria::fixed_function
