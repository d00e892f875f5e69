#include "cts_runner/deqp/driver.h"

#include <algorithm>

#include "cts_runner/data/json.h"
#include "tool_support/own_driver.h"

namespace scoria::cts {

namespace fs = std::filesystem;

Driver choose_driver(const DriverOptions& options) {
  Driver driver{.variables = options.variables, .manifest = options.manifest};
  if (!options.device.empty()) driver.variables["SCORIA_DEVICE"] = options.device;

  const auto is_set = [&](const char* name) { return options.variables.contains(name); };
  if (driver.manifest.empty() && std::ranges::none_of(manifest_variables, is_set)) {
    driver.manifest = find_own_manifest();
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
