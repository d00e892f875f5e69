#include "cli/man_page.h"

#include <fmt/core.h>

#include "tool_support/text.h"

namespace scoria::cli {
namespace {

// One line of text, which cannot be taken for a request, and whose characters a shell would take back as typed.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '`': line += "\\(ga"; break;
      case '~': line += "\\(ti"; break;
      default: line += c;
    }
  }
  return line + '\n';
}

std::string paragraphs(std::string_view text) {
  std::string page = ".PP\n";
  for (const std::string_view line : split_lines(text)) {
    page += line.empty() ? ".PP\n" : line.starts_with(' ') ? ".nf\n" + roff(line) + ".fi\n" : roff(line);
  }
  return page;
}

std::string option_list(const ManualSection& section) {
  std::string page;
  for (const auto& [usage, description] : section.options) page += ".TP\n.B " + roff(usage) + roff(description);
  return page;
}

}  // namespace

std::string man_page(std::span<const ManualSection> sections, std::string_view version) {
  const ManualSection& top = sections.front();
  std::string page = fmt::format(".TH SCORIA 1 \"\" \"Scoria {}\"\n", version);
  page += fmt::format(".SH NAME\nscoria \\- {}\n", top.help.summary);
  page += ".SH SYNOPSIS\n.B scoria\n.IR COMMAND \" [\" OPTION \"...] [\" ARGUMENT ...]\n";
  page += ".SH DESCRIPTION\n" + paragraphs(top.help.details) + option_list(top) + ".SH COMMANDS\n";
  for (const ManualSection& section : sections.subspan(1)) {
    page += ".SS " + roff(section.help.command) + roff(std::string(section.help.summary) + '.');
    page += option_list(section) + paragraphs(section.help.details);
  }
  return page + ".SH SEE ALSO\ncli.md and cache.md, in the folder share/doc/scoria of the installation.\n";
}

}  // namespace scoria::cli
