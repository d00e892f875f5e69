#include "fixed_function/stages/attribute_routine.h"

#include "fixed_function/formats/conversion.h"
#include "fixed_function/stages/groups.h"
#include "fixed_function/stages/vertex_fetch.h"

namespace scoria::fixed_function {

void generate_attribute_fetch(Generator& g, const AttributeKey& key) {
  constexpr size_t buffer = offsetof(AttributeCall, buffer);
  const Int call = g.call_data();
  const Range range = {g.read_pointer(call, buffer + offsetof(VertexBuffer, address)),
                       g.read(call, buffer + offsetof(VertexBuffer, size))};
  const Int indices = g.read_pointer(call, offsetof(AttributeCall, indices));
  const Int stride = g.read(call, buffer + offsetof(VertexBuffer, stride));
  const Int offset = g.read(call, offsetof(AttributeCall, offset));
  const Int rows = g.read_pointer(call, offsetof(AttributeCall, rows));
  const Int row_bytes = widen_to_64(g.read(call, offsetof(AttributeCall, count))) * 4;
  const Format& format = format_of(key.format);
  g.repeat(g.integer(0, 64), row_bytes, 4 * g.lanes(), [&](Int at) {
    const Int own_indices = indices + at;
    const Int index = g.term<Int>(Groups{{&own_indices, 1}, 0, 4}.load(g, 32, 1));
    const TexelWords words = load_words(g, range, index * stride + offset, format.bytes, ir::Access::read_only);
    Int row = rows + at;
    for (const Int& component :
         unpack(g, format, zeros_unless_inside(words, index, stride, offset + format.bytes, range.size))) {
      Groups{{&row, 1}, 0, 4}.store(g, {&component, 1});
      row = row + row_bytes;
    }
  });
}

}  // namespace scoria::fixed_function
