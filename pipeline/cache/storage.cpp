#include "pipeline/cache/storage.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <set>

#include "pipeline/build_id.h"
#include "pipeline/cache/disk/folder.h"
#include "support/error.h"

namespace scoria::pipeline::cache {

ReadResult read_cache(const std::string& path, const Visitor& visit) {
  const File file = File::open(path, O_RDONLY);
  const FileStatus status = file.status();
  return S_ISDIR(status.st_mode) ? Folder(path).read_all(visit) : read_container(file.read(status), visit, path);
}

// A link stays a link, and the file keeps its permissions.
void write_cache_file(const std::string& path, const Header& header, const Records& records) {
  const std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  FileStatus old = {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) fail(ErrorKind::invalid_input, "{} is not a regular file", path);

  const File folder = File::open(target.parent_path(), O_RDONLY | O_DIRECTORY);
  Draft draft(folder, exists ? private_mode : DEFFILEMODE);
  const File& file = draft.file();
  file.write(write_container(header, records));
  if (exists) file.check(fchmod(file.descriptor(), old.st_mode & ACCESSPERMS) == 0, "set the permissions of");
  file.check(fsync(file.descriptor()) == 0, "write");
  draft.publish(folder, target.filename());
}

void write_cache_folder(const std::string& path, const Header& header, const Records& records) {
  const Folder folder = Folder::open_private(path);
  for (const auto& [id, record] : records) folder.write(header, id, record);
}

PruneResult prune_folder(const std::string& path, const PruneOptions& options) {
  const Folder folder(path);
  const std::string this_build = to_string(build_id());
  std::set<Hash128> doomed;
  const ReadResult contents = folder.read_all([&](const Found& found) {
    if (options.other_builds && found.summary.build != this_build) doomed.insert(found.summary.id);
  });
  for (const Damage& damage : contents.damage) doomed.insert(damage.id.value_or(Hash128{}));

  const auto now = std::chrono::system_clock::now();
  std::vector<Folder::Item> items = folder.items();
  const auto first_wanted = std::stable_partition(items.begin(), items.end(), [&](const Folder::Item& item) {
    const auto idle = std::chrono::ceil<std::chrono::seconds>(now - item.last_used);
    return doomed.contains(item.id) || (options.unused_for && idle > *options.unused_for);
  });
  const std::span<const Folder::Item> wanted(first_wanted, items.end());
  const size_t excess = options.max_bytes ? count_excess(wanted, *options.max_bytes) : 0;
  const std::span<const Folder::Item> kept = wanted.subspan(excess);
  const std::span<const Folder::Item> removed = std::span(items).first(items.size() - kept.size());

  if (!options.dry_run) {
    folder.remove(removed, total_bytes(kept));
    folder.remove_abandoned_drafts();
  }
  return {kept.size(), total_bytes(kept), removed.size(), total_bytes(removed), contents.damage.size()};
}

uint64_t parse_size(std::string_view text) {
  std::string compact;
  for (const unsigned char c : text) {
    if (!std::isspace(c)) compact += static_cast<char>(std::toupper(c));
  }
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(compact.data(), compact.data() + compact.size(), number);
  const std::string_view unit(end, compact.data() + compact.size());

  unsigned shift = 0;
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const bool matches = unit == prefix || unit == prefix + "B" || (shift != 0 && unit == prefix + "IB");
    if (error == std::errc() && matches && number <= UINT64_MAX >> shift) return number << shift;
    shift += 10;
  }
  fail(ErrorKind::invalid_input, "'{}' is not a size such as 4096, 64K, 500M or 2G", text);
}

}  // namespace scoria::pipeline::cache
