// Any text is parsed or refused, whatever is parsed can be validated, and what is valid prints as text that
// round-trips.
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "ir/validate.h"
#include "tests/fuzz/targets.h"

namespace scoria::fuzz {

bool ir_text(Input input) {
  const std::string_view text(reinterpret_cast<const char*>(input.data()), input.size());
  std::unique_ptr<ir::Shader> shader;
  if (!accepts([&] { shader = ir::parse_shader(text); })) return false;
  try {
    ir::validate(*shader);
  } catch (const Error&) {
    return false;
  }
  const std::string printed = ir::print_shader(*shader);
  const std::unique_ptr<ir::Shader> again = ir::parse_shader(printed);
  ir::validate(*again);
  require(ir::print_shader(*again) == printed, "the text round-trips");
  return true;
}

}  // namespace scoria::fuzz
