#include "tool_support/own_driver.h"

#include <cstdlib>

#include "support/error.h"

namespace scoria {
namespace {

namespace fs = std::filesystem;

// That of a build, and that of an installation.
std::array<Path, 2> manifest_folders() {
  const Path bin = fs::read_symlink("/proc/self/exe").parent_path();
  return {bin.parent_path(), (bin / SCORIA_MANIFESTS_FROM_BINDIR).lexically_normal()};
}

}  // namespace

Path find_own_manifest() {
  for (const Path& folder : manifest_folders()) {
    std::error_code absent;
    for (const Path& path : fs::directory_iterator(folder, absent)) {
      if (path.filename().native().starts_with("scoria_icd") && path.extension() == ".json") return path;
    }
  }
  return {};
}

void use_driver(const Path& manifest) {
  if (manifest.native().find(':') != std::string::npos) {
    fail(ErrorKind::unsupported, "the Vulkan loader cannot take a path with a colon: {}", manifest.native());
  }
  for (const char* name : manifest_variables) setenv(name, manifest.c_str(), 1);
}

Path use_own_driver() {
  Path manifest = find_own_manifest();
  if (manifest.empty()) {
    const auto [built, installed] = manifest_folders();
    fail(ErrorKind::unsupported, "the driver's manifest, scoria_icd*.json, is in neither {} nor {}", built.native(),
         installed.native());
  }
  use_driver(manifest);
  return manifest;
}

}  // namespace scoria
