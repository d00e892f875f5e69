// Text as people save it, and other people's text made safe to pass on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scoria {

std::string_view trim(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

// The lines without their LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);

// Spells control characters and broken UTF-8 as C escapes, so that the text is one line and is valid in XML.
std::string printable(std::string_view text);

}  // namespace scoria
