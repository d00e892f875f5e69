#include "cts_runner/deqp/driver.h"

#include <algorithm>
#include <array>

#include "cts_runner/data/json.h"

namespace scoria::cts {
namespace {

namespace fs = std::filesystem;

// Loaders before 1.3.207 know only the second.
constexpr std::array manifest_variables = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};

Path find_scoria_manifest() {
  const Path bin = fs::read_symlink("/proc/self/exe").parent_path();
  for (const Path& folder : {bin.parent_path(), bin / SCORIA_MANIFESTS_FROM_BINDIR}) {
    std::error_code absent;
    for (const Path& path : fs::directory_iterator(folder, absent)) {
      if (path.filename().native().starts_with("scoria_icd") && path.extension() == ".json") return path;
    }
  }
  return {};
}

}  // namespace

Driver choose_driver(const DriverOptions& options) {
  Driver driver{.variables = options.variables, .manifest = options.manifest};
  if (!options.device.empty()) driver.variables["SCORIA_DEVICE"] = options.device;

  const auto is_set = [&](const char* name) { return options.variables.contains(name); };
  if (driver.manifest.empty() && std::ranges::none_of(manifest_variables, is_set)) {
    driver.manifest = find_scoria_manifest();
  }
  if (driver.manifest.empty()) return driver;

  // The loader takes a bare file name from the library search path, and any other path from the manifest's folder.
  const Path library = read_driver_library_path(driver.manifest);
  driver.manifest = fs::canonical(fs::absolute(driver.manifest).parent_path()) / driver.manifest.filename();
  if (library.has_parent_path()) driver.library = driver.manifest.parent_path() / library;
  for (const char* name : manifest_variables) driver.variables[name] = driver.manifest;
  return driver;
}

}  // namespace scoria::cts
