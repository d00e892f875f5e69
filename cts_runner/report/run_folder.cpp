#include "cts_runner/report/run_folder.h"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "cts_runner/report/junit.h"
#include "cts_runner/report/summary.h"
#include "support/error.h"

namespace scoria::cts {
namespace {

namespace fs = std::filesystem;

constexpr const char* description_file = "run.json";
constexpr const char* details_file = "details.csv";
constexpr const char* results_file = "results.csv";  // Written last, so it marks a finished run.
constexpr const char* failures_file = "failures.csv";
constexpr const char* summary_file = "summary.csv";
constexpr const char* junit_file = "junit.xml";
constexpr const char* logs_folder = "logs";
constexpr const char* scratch_folder = ".scratch";
constexpr std::array report_files = {results_file, failures_file, summary_file, junit_file, details_file};

std::set<std::string> differences(const RunDescription& a, const RunDescription& b) {
  std::set<std::string> names;
  if (a.cases != b.cases) names.insert("cases");
  if (a.fraction != b.fraction || a.fraction_start != b.fraction_start) names.insert("fraction");
  std::map<std::string, std::string> unshared;
  std::ranges::set_symmetric_difference(a.settings, b.settings, std::inserter(unshared, unshared.end()));
  for (const auto& setting : unshared) names.insert(setting.first);
  return names;
}

// A process that is killed, or a disk that fills, can leave half a row.
void drop_unfinished_line(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  auto size = static_cast<std::streamoff>(fs::file_size(path));
  while (size > 0 && file.seekg(size - 1).peek() != '\n') --size;
  fs::resize_file(path, size);
}

void write_rows(const Path& path, const Results& results, LastColumn last, bool (*wanted)(Status) = nullptr) {
  write_file(path, [&](std::ostream& out) {
    for (const Result& row : results.rows()) {
      if (wanted == nullptr || wanted(row.status)) out << csv_row(row, last);
    }
  });
}

}  // namespace

RunFolder::RunFolder(const Path& path, const RunDescription& description, Overwrite overwrite)
    : path_(fs::absolute(path)) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) fail(ErrorKind::invalid_input, "cannot create the folder {}: {}", path_.native(), error.message());
  lock_.reset(std::fopen(path_.c_str(), "re"));
  if (!lock_) fail_on_file("open", path_);
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail(ErrorKind::invalid_input, "another cts_runner is writing to {}", path_.native());
  }

  if (overwrite == Overwrite::yes) clear();
  check_holds_no_other_run(description);
  write_run_description(path_ / description_file, description);
  fs::create_directories(path_ / logs_folder);
  fs::create_directories(scratch());
  details_.reset(std::fopen((path_ / details_file).c_str(), "ae"));
  if (!details_) fail_on_file("write", path_ / details_file);
  drop_unfinished_line(path_ / details_file);
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  fs::remove_all(scratch(), ignored);
}

void RunFolder::check_holds_no_other_run(const RunDescription& description) const {
  constexpr std::string_view advice = "Choose another folder, or pass --overwrite to replace it";
  if (fs::exists(path_ / description_file)) {
    const RunDescription stored = read_run_description(path_ / description_file);
    if (stored == description) return;
    fail(ErrorKind::invalid_input, "{} holds a different run (it differs in: {}). {}", path_.native(),
         fmt::to_string(fmt::join(differences(stored, description), ", ")), advice);
  }
  for (const char* name : report_files) {
    if (!fs::exists(path_ / name)) continue;
    fail(ErrorKind::invalid_input, "{} holds the {} of a different run. {}", path_.native(), name, advice);
  }
}

// The folder may hold files that are not ours.
void RunFolder::clear() const {
  for (const char* name : report_files) fs::remove(path_ / name);
  if (!fs::remove(path_ / description_file)) return;
  std::error_code absent;
  for (const Path& log : fs::directory_iterator(path_ / logs_folder, absent)) {
    if (log.extension() == ".log" || log.extension() == ".qpa") fs::remove(log);
  }
}

void RunFolder::replay(const std::function<void(const Result&)>& visit) const {
  for_each_result(path_ / details_file, visit);
}

void RunFolder::append(const Result& result) {
  if (std::fputs(csv_row(result, LastColumn::detail).c_str(), details_.get()) < 0 || std::fflush(details_.get()) != 0) {
    fail_on_file("write", path_ / details_file);
  }
}

void RunFolder::finish(const Results& results) const {
  write_rows(path_ / details_file, results, LastColumn::detail);
  write_rows(path_ / failures_file, results, LastColumn::status, is_unexpected);
  write_file(path_ / summary_file, [&](std::ostream& out) { out << summary_csv(results); });
  write_file(path_ / junit_file, [&](std::ostream& out) { write_junit(out, results); });
  write_rows(path_ / results_file, results, LastColumn::seconds);
}

void RunFolder::import_logs(const Path& run) const {
  if (!fs::is_directory(run / logs_folder)) return;
  fs::copy(run / logs_folder, path_ / logs_folder, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

Path RunFolder::log(std::string_view case_name, std::string_view extension) const {
  constexpr size_t longest_stem = 200;  // With a hash and an extension, it is still within NAME_MAX.
  std::string stem(case_name.substr(0, longest_stem));
  if (stem != case_name) stem += '-' + hash_text(case_name);
  return path_ / logs_folder / stem.append(extension);
}

Path RunFolder::scratch() const { return path_ / scratch_folder; }

StoredRun read_run(const Path& path) {
  if (!fs::is_directory(path)) return {read_results(path)};
  if (!fs::exists(path / description_file)) return {read_results(path / results_file)};
  if (!fs::exists(path / results_file)) {
    fail(ErrorKind::invalid_input, "the run in {} is not finished; resume it, or name its {} to use what it has",
         path.native(), details_file);
  }
  return {read_results(path / (fs::exists(path / details_file) ? details_file : results_file)),
          read_run_description(path / description_file)};
}

}  // namespace scoria::cts
