#include "cts_runner/data/json.h"

#include <nlohmann/json.hpp>
#include <ostream>

#include "support/error.h"

namespace scoria::cts {
namespace {

using Json = nlohmann::json;

constexpr unsigned run_format = 1;

template <typename Extract>
auto read_json(const Path& path, std::string_view what, Extract extract) {
  try {
    return extract(Json::parse(read_file(path)));
  } catch (const Json::exception& error) {
    fail(ErrorKind::invalid_input, "{} is not {}: {}", path.native(), what, printable(error.what()));
  }
}

}  // namespace

RunDescription read_run_description(const Path& path) {
  return read_json(path, "a run's description", [&](const Json& json) {
    const auto format = json.at("format").get<unsigned>();
    if (format > run_format) {
      fail(ErrorKind::unsupported, "{} has format {}, which needs a newer cts_runner", path.native(), format);
    }
    RunDescription description;
    json.at("fraction").get_to(description.fraction);
    json.at("fraction_start").get_to(description.fraction_start);
    json.at("cases").get_to(description.cases);
    json.at("settings").get_to(description.settings);
    return description;
  });
}

void write_run_description(const Path& path, const RunDescription& description) {
  const Json json = {{"format", run_format},
                     {"fraction", description.fraction},
                     {"fraction_start", description.fraction_start},
                     {"cases", description.cases},
                     {"settings", description.settings}};
  write_file(path, [&](std::ostream& out) { out << json.dump(2) << '\n'; });
}

Path read_driver_library_path(const Path& manifest) {
  return read_json(manifest, "a Vulkan driver manifest",
                   [](const Json& json) { return json.at("ICD").at("library_path").get<std::string>(); });
}

}  // namespace scoria::cts
