#include "fixed_function/stages/attribute_routine.h"

#include "fixed_function/formats/conversion.h"
#include "fixed_function/stages/groups.h"

namespace scoria::fixed_function {

void generate_attribute_fetch(Generator& g, const AttributeKey& key) {
  constexpr size_t buffer = offsetof(AttributeCall, buffer);
  const Int call = g.call_data();
  const Range range = {g.read_pointer(call, buffer + offsetof(VertexBuffer, address)),
                       g.read(call, buffer + offsetof(VertexBuffer, size))};
  const Int indices = g.read_pointer(call, offsetof(AttributeCall, indices));
  const Int index = g.term<Int>(Groups{{&indices, 1}, 0, 4}.load(g, 32, 1));
  const Int start =
      index * g.read(call, buffer + offsetof(VertexBuffer, stride)) + g.read(call, offsetof(AttributeCall, offset));
  const Format& format = format_of(key.format);
  const Texel texel = unpack(g, format, load_words(g, range, start, format.bytes, ir::Access::read_only));
  const Int rows = g.read_pointer(call, offsetof(AttributeCall, rows));
  for (uint32_t i = 0; i < texel.size(); ++i) Groups{{&rows, 1}, 4 * g.lanes() * i, 4}.store(g, {&texel[i], 1});
}

}  // namespace scoria::fixed_function
