#include "spirv_to_ir/spirv_to_ir.h"

#include <fmt/format.h>

#include "spirv_to_ir/body/functions.h"
#include "spirv_to_ir/memory/buffer_arrays.h"
#include "spirv_to_ir/memory/variables.h"
#include "spirv_to_ir/module/declarations.h"

namespace scoria::spirv {

std::unique_ptr<ir::Shader> spirv_to_ir(std::span<const uint32_t> words, const Options& options) {
  auto shader = std::make_unique<ir::Shader>();
  Binary binary(words);
  try {
    Context context(binary, options, *shader);
    const Id entry_point = set_up_entry_point(context, read_declarations(context));
    translate_functions(context, entry_point);
    emit_initializers(context);
    resolve_buffer_selections(context);
  } catch (const Error& error) {
    const bool lists_extensions = error.kind() == ErrorKind::unsupported && !binary.extensions.empty();
    fail(error.kind(), "{}: {}{}", binary.describe_blamed(), error.what(),
         lists_extensions ? fmt::format("; the module uses {}", fmt::join(binary.extensions, ", ")) : "");
  }
  return shader;
}

}  // namespace scoria::spirv
