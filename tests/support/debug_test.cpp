// SCORIA_DEBUG reads as users type it.
#include "support/debug.h"

#include <doctest/doctest.h>

namespace scoria {
namespace {

TEST_CASE("debug flags may have spaces and empty items between them") {
  const DebugSettings settings = parse_debug_settings(" asm,, time ,\r\n");
  CHECK(settings.has(DebugFlag::assembly));
  CHECK(settings.has(DebugFlag::time));
  CHECK(settings.flags.count() == 2);
  CHECK(settings.message.empty());
}

TEST_CASE("help lists the debug flags") {
  const DebugSettings settings = parse_debug_settings("help");
  CHECK(settings.flags.none());
  CHECK(settings.message.starts_with("SCORIA_DEBUG is a comma list of:\n"));
  CHECK(settings.message.find("\n  ir ") != std::string::npos);
}

TEST_CASE("an unknown debug flag is named, and the others still work") {
  const DebugSettings settings = parse_debug_settings("irr,passes");
  CHECK(settings.has(DebugFlag::passes));
  CHECK(settings.message.starts_with("scoria: SCORIA_DEBUG has no flag 'irr'\nSCORIA_DEBUG is a comma list"));
}

}  // namespace
}  // namespace scoria
