// What an emulator throws when code breaks a rule of its hardware.
#pragma once

#include <cstdint>
#include <string>

#include "support/error.h"

namespace scoria::codegen {

// Its message is "SHADER at offset 0x1c, INSTRUCTION: what is wrong".
template <typename Rule>
class RuleFault : public Error {
 public:
  RuleFault(Rule rule, uint32_t offset, const std::string& message)
      : Error(ErrorKind::invalid_input, message), rule_(rule), offset_(offset) {}
  Rule rule() const { return rule_; }
  uint32_t offset() const { return offset_; }  // In bytes.

 private:
  Rule rule_;
  uint32_t offset_;
};

}  // namespace scoria::codegen
