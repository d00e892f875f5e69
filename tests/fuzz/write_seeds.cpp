// fuzz_seeds FOLDER: writes each target's seeds into FOLDER/TARGET, named by their hashes.
#include <filesystem>
#include <ostream>

#include "support/hash.h"
#include "tests/fuzz/seeds.h"
#include "tool_support/files.h"

int main(int argc, char** argv) try {
  using namespace scoria;
  if (argc != 2) fail(ErrorKind::invalid_input, "usage: fuzz_seeds FOLDER");
  for (const fuzz::Target& target : fuzz::seeded_targets()) {
    const Path folder = Path(argv[1]) / target.name;
    std::filesystem::create_directories(folder);
    for (const std::string& seed : target.seeds) {
      write_file(folder / to_string(hash_bytes(std::as_bytes(std::span(seed)))),
                 [&](std::ostream& file) { file << seed; });
    }
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
