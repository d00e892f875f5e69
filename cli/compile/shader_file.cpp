#include "cli/compile/shader_file.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "cli/terminal.h"
#include "ir/limits.h"
#include "support/error.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

namespace fs = std::filesystem;
using shader_source::GlslStage;

enum class Language : uint8_t { spirv, spirv_text, glsl };

struct FileKind {
  std::string_view extension;
  Language language = Language::glsl;
  GlslStage stage = GlslStage::compute;
};

constexpr FileKind file_kinds[] = {
    {".spv", Language::spirv},
    {".spvasm", Language::spirv_text},
    {".comp"},
    {".vert", Language::glsl, GlslStage::vertex},
    {".tesc", Language::glsl, GlslStage::tessellation_control},
    {".tese", Language::glsl, GlslStage::tessellation_evaluation},
    {".geom", Language::glsl, GlslStage::geometry},
    {".frag", Language::glsl, GlslStage::fragment},
};

constexpr std::string_view spirv_magic = "\x03\x02\x23\x07";

// Null for an unknown extension. That of "blur.frag.glsl" is ".frag".
const FileKind* find_kind(const Path& path) {
  const Path extension = path.extension() == ".glsl" ? path.stem().extension() : path.extension();
  const FileKind* kind = std::ranges::find(file_kinds, extension.native(), &FileKind::extension);
  return kind == std::end(file_kinds) ? nullptr : kind;
}

std::vector<Path> shaders_in(const Path& folder) {
  std::vector<Path> found;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (find_kind(entry) && entry.is_regular_file()) found.push_back(entry);
  }
  if (found.empty()) {
    std::vector<std::string_view> extensions;
    for (const FileKind& kind : file_kinds) extensions.push_back(kind.extension);
    fail(ErrorKind::invalid_input, "{} has no file that ends in one of {}", folder.native(), joined(extensions));
  }
  std::ranges::sort(found);
  return found;
}

Path without_graphics_stage(Path path) {
  const auto names_stage = [](const Path& name) {
    const FileKind* kind = find_kind(name);
    return kind && name.extension() != ".glsl" && kind->stage != GlslStage::compute;
  };
  if (names_stage(path)) return path.replace_extension();
  if (!names_stage(path.stem())) return path;
  return path.parent_path() / (path.stem().stem() += path.extension());
}

shader_source::Spirv to_words(std::string_view bytes) {
  if (!bytes.starts_with(spirv_magic)) fail(ErrorKind::invalid_input, "it does not start with SPIR-V's magic number");
  if (bytes.size() % 4 != 0) fail(ErrorKind::invalid_input, "its {} bytes are not whole words", bytes.size());
  shader_source::Spirv words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace

std::vector<Path> find_shaders(std::span<const Path> paths) {
  std::vector<Path> shaders;
  for (const Path& path : paths) {
    if (!fs::exists(path)) fail(ErrorKind::invalid_input, "{} does not exist", path.native());
    const std::vector<Path> found = fs::is_directory(path) ? shaders_in(path) : std::vector{path};
    shaders.insert(shaders.end(), found.begin(), found.end());
  }
  return shaders;
}

std::vector<std::vector<Path>> group_by_name(std::span<const Path> paths) {
  std::vector<std::vector<Path>> groups;
  std::map<Path, size_t> places;
  for (const Path& path : paths) {
    const size_t place = places.try_emplace(without_graphics_stage(path), groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(path);
  }
  return groups;
}

shader_source::Spirv load_shader(const Path& path) {
  if (fs::is_regular_file(path) && fs::file_size(path) > ir::limits::module_bytes) {
    fail(ErrorKind::over_limit, "it is larger than {} bytes", ir::limits::module_bytes);
  }
  const std::string content = read_file(path);
  const FileKind* known = find_kind(path);
  const FileKind kind = known ? *known : FileKind();
  if (kind.language == Language::spirv || content.starts_with(spirv_magic)) return to_words(content);

  const std::string_view text = without_byte_order_mark(content);
  if (text.find('\0') != std::string_view::npos) fail(ErrorKind::invalid_input, "it is neither SPIR-V nor UTF-8 text");
  if (kind.language == Language::spirv_text) return shader_source::assemble(text);
  return shader_source::compile_glsl(
      text, {.stage = kind.stage, .debug_info = shader_source::DebugInfo::lines, .file_name = path});
}

}  // namespace scoria::cli
