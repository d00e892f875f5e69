#include "pipeline/cache/disk/folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <tuple>
#include <utility>

#include "pipeline/cache/hash_text.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::pipeline::cache {
namespace {

using Clock = std::chrono::system_clock;

constexpr std::string_view entry_suffix = ".scoria";
// Drafts have a folder of their own, so that finding the abandoned ones does not list every entry.
constexpr const char* drafts_name = ".drafts";
// This file is a byte long for each KiB of entries. Writers append to it, which needs no lock and no listing.
constexpr const char* tally_name = ".usage";
constexpr uint64_t tally_unit = 1024;

std::string entry_name(const Hash128& id) { return to_string(id).append(entry_suffix); }

Clock::time_point last_used(const FileStatus& status) {
  return Clock::from_time_t(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec);
}

// Code may come only from a place that nobody but this user and root can write.
void require_private(const File& file, const FileStatus& status) {
  const bool foreign = status.st_uid != geteuid() && status.st_uid != 0;
  if (foreign || status.st_mode & (S_IWGRP | S_IWOTH)) {
    fail(ErrorKind::invalid_input, "{} cannot be trusted with code, since {}", file.path(),
         foreign ? "it belongs to another user" : "other users can write to it");
  }
}

// With its parents. Returns 0 or an errno.
int make_folders(const std::string& path) {
  for (size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    mkdir(path.substr(0, slash).c_str(), S_IRWXU);
  }
  return mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST ? 0 : errno;
}

// Returns at most one piece of damage.
ReadResult read_entry(const File& file, const FileStatus& status, const Hash128& id, const Visitor& visit) {
  bool seen = false;
  const Visitor visit_named = [&](const Found& found) {
    if (found.summary.id == id && !std::exchange(seen, true)) visit(found);
  };
  ReadResult result = read_container(file.read(status), visit_named, file.path());
  if (!seen && result.damage.empty() && result.verdict != Verdict::newer_format) {
    const bool readable = result.verdict == Verdict::readable;
    result.damage.push_back(
        {.place = {file.path()}, .cause = readable ? "the file does not hold the entry that it names" : result.reason});
  }
  if (!result.damage.empty()) {
    result.damage.resize(1);
    result.damage[0].id = id;
  }
  return result;
}

}  // namespace

Folder::Folder(const std::string& path) : folder_(File::open(path, O_RDONLY | O_DIRECTORY)) {}

Folder Folder::open_private(const std::string& path) {
  if (const int error = make_folders(path)) {
    throw std::system_error(error, std::generic_category(), "cannot make " + path);
  }
  Folder folder(path);
  require_private(folder.folder_, folder.folder_.status());
  return folder;
}

std::vector<Hash128> Folder::ids() const {
  std::vector<Hash128> ids;
  for (const std::string_view name : folder_.child_names()) {
    if (!name.ends_with(entry_suffix)) continue;
    if (const auto id = parse_hash(name.substr(0, name.size() - entry_suffix.size()))) ids.push_back(*id);
  }
  std::ranges::sort(ids);
  return ids;
}

void Folder::use(const Hash128& id, const Visitor& visit) const {
  const std::optional<File> file = folder_.find_child(entry_name(id), O_RDONLY);
  if (!file) return;
  const FileStatus status = file->status();
  require_private(*file, status);
  read_entry(*file, status, id, visit);
  // It fails on a read-only disk, where nothing is evicted either.
  if (Clock::now() - last_used(status) > std::chrono::hours(1)) futimens(file->descriptor(), nullptr);
}

ReadResult Folder::read_all(const Visitor& visit) const {
  ReadResult all;
  for (const Hash128& id : ids()) {
    const std::string name = entry_name(id);
    std::optional<File> file;
    FileStatus status = {};
    try {
      std::optional<File> found = folder_.find_child(name, O_RDONLY);
      if (!found) continue;
      status = file.emplace(std::move(*found)).status();
    } catch (const std::system_error& error) {
      all.damage.push_back({.place = {folder_.path() + '/' + name}, .id = id, .cause = error.code().message()});
      continue;
    }
    if (!S_ISREG(status.st_mode)) continue;
    const ReadResult one = read_entry(*file, status, id, visit);
    all.damage.insert(all.damage.end(), one.damage.begin(), one.damage.end());
    if (one.verdict == Verdict::newer_format) {
      all.verdict = one.verdict;
      all.reason = fmt::format("{}: {}", file->path(), one.reason);
    }
    if (!one.damage.empty()) continue;
    if (!all.header) all.header = one.header;
    all.version = std::max(all.version, one.version);
  }
  return all;
}

std::vector<Folder::Item> Folder::items() const {
  std::vector<Item> items;
  for (const Hash128& id : ids()) {
    FileStatus status = {};
    if (fstatat(folder_.descriptor(), entry_name(id).c_str(), &status, 0) != 0 || !S_ISREG(status.st_mode)) continue;
    items.push_back({id, static_cast<uint64_t>(status.st_size), last_used(status)});
  }
  std::ranges::stable_sort(items, {}, &Item::last_used);
  return items;
}

// The tally comes first, so that a writer that is killed leaves it too high and not too low.
uint64_t Folder::write(const Header& header, const Hash128& id, Bytes record) const {
  Records records;
  records.emplace(id, std::move(record));
  const Bytes bytes = write_container(header, records);

  const File tally = folder_.open_child(tally_name, O_WRONLY | O_CREAT | O_APPEND);
  const uint64_t bytes_before = tally.status().st_size * tally_unit;
  tally.write(Bytes(divide_up(bytes.size(), tally_unit)));

  mkdirat(folder_.descriptor(), drafts_name, S_IRWXU);
  const File drafts = folder_.open_child(drafts_name, O_RDONLY | O_DIRECTORY);
  Draft draft(drafts);
  draft.file().write(bytes);
  draft.publish(folder_, entry_name(id));
  return bytes_before;
}

void Folder::remove(std::span<const Item> items, uint64_t remaining_bytes) const {
  for (const Item& item : items) folder_.remove_child(entry_name(item.id));
  if (const std::optional<File> tally = folder_.find_child(tally_name, O_WRONLY)) {
    const auto length = static_cast<off_t>(divide_up(remaining_bytes, tally_unit));
    tally->check(ftruncate(tally->descriptor(), length) == 0, "resize");
  }
}

void Folder::remove_abandoned_drafts() const {
  if (const auto drafts = folder_.find_child(drafts_name, O_RDONLY | O_DIRECTORY)) Draft::remove_abandoned(*drafts);
}

uint64_t total_bytes(std::span<const Folder::Item> items) {
  uint64_t bytes = 0;
  for (const Folder::Item& item : items) bytes += item.bytes;
  return bytes;
}

size_t count_excess(std::span<const Folder::Item> items, uint64_t max_bytes) {
  size_t count = 0;
  for (uint64_t bytes = total_bytes(items); bytes > max_bytes; ++count) bytes -= items[count].bytes;
  return count;
}

}  // namespace scoria::pipeline::cache
