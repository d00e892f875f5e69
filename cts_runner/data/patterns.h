// Lists of regular expressions over case names.
#pragma once

#include <memory>
#include <span>

#include "cts_runner/data/text.h"

namespace re2 {
class RE2;
}

namespace scoria::cts {

class Patterns {
 public:
  explicit Patterns(std::span<const std::string> expressions);

  // Reads one expression from each line of the files.
  static Patterns read(std::span<const Path> paths);

  // Whether any expression matches some part of `name`.
  bool match(std::string_view name) const;

  // All the expressions as one.
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<const re2::RE2> expression_;  // Null if the list is empty.
};

}  // namespace scoria::cts
