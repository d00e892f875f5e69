// The run command: shares the cases that have no result yet among jobs, and records what they find.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <random>

#include "cts_runner/plan.h"
#include "cts_runner/report/progress.h"
#include "cts_runner/report/summary.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::cts {
namespace {

using Batch = std::span<const std::string_view>;

constexpr std::chrono::milliseconds tick_interval(200);

// The results so far, in memory and on disk.
class Ledger {
 public:
  Ledger(Results& cases, RunFolder& folder) : cases_(cases), folder_(folder), settled_(cases.rows().size()) {
    folder.replay([&](const Result& result) { settle(result); });
  }

  void skip(const Patterns& skips) {
    for (const Result& row : cases_.rows()) {
      if (skips.match(row.name)) settle({.name = row.name, .status = Status::skip, .detail = "listed in --skips"});
    }
  }

  void record(const Result& result) {
    const std::lock_guard lock(mutex_);
    folder_.append(result);
    settle(result);
  }

  std::vector<std::string_view> pending() const {
    std::vector<std::string_view> names;
    for (size_t i = 0; i < settled_.size(); ++i) {
      if (!settled_[i]) names.push_back(cases_.rows()[i].name);
    }
    return names;
  }

  const StatusCounts& counts() const { return counts_; }

 private:
  void settle(const Result& result) {
    const Result* row = cases_.find(result.name);
    if (row == nullptr) fail(ErrorKind::invalid_input, "{} is not a case of this run", result.name);
    const size_t index = row - cases_.rows().data();
    if (settled_[index]) return;
    settled_[index] = true;
    cases_.update(cases_.rows()[index], result);
    counts_.add(result.status);
  }

  Results& cases_;
  RunFolder& folder_;
  std::vector<bool> settled_;
  StatusCounts counts_;
  std::mutex mutex_;
};

// A batch holds neighbouring cases, because deqp builds every group that it enters, which can take seconds.
// The batches are shuffled, so that the pace so far predicts the rest.
std::vector<Batch> make_batches(Batch cases, size_t largest, size_t jobs) {
  std::vector<Batch> batches;
  const size_t size = std::min(largest, divide_up(cases.size(), jobs));
  for (size_t first = 0; first < cases.size(); first += size) {
    batches.push_back(cases.subspan(first, std::min(size, cases.size() - first)));
  }
  std::shuffle(batches.begin(), batches.end(), std::minstd_rand());
  return batches;
}

// Calls `work` on `count` threads, and keeps the progress fresh meanwhile. An error in one stops them all.
void run_jobs(size_t count, Progress& progress, const std::function<void(unsigned)>& work) {
  std::vector<std::future<void>> jobs(count);
  for (unsigned number = 0; number < count; ++number) {
    jobs[number] = std::async(std::launch::async, [&work, number] {
      try {
        work(number);
      } catch (const Stopped&) {
        return;
      } catch (...) {
        stop_processes();
        throw;
      }
    });
  }
  for (std::future<void>& job : jobs) {
    while (job.wait_for(tick_interval) != std::future_status::ready) progress.tick();
    job.get();
  }
}

void run_pending(const RunOptions& options, const Plan& plan, const RunFolder& folder, Ledger& ledger) {
  const std::vector<std::string_view> pending = ledger.pending();
  if (pending.empty()) return;
  const size_t jobs = options.jobs != 0 ? options.jobs : std::max(1U, std::thread::hardware_concurrency());
  const std::vector<Batch> batches = make_batches(pending, options.batch_size, jobs);

  Progress progress(plan.cases.rows().size(), ledger.counts());
  progress.print(fmt::format("Running {} cases on {}", pending.size(),
                             plan.driver.manifest.empty() ? "the loader's driver" : plan.driver.manifest.native()));
  const auto record = [&](const Result& result) {
    ledger.record(result);
    progress.add(result.status);
    if (is_unexpected(result.status) || result.status == Status::flake) {
      progress.print(fmt::format("{}: {}: {}", name_of(result.status), result.name, result.detail));
    }
  };
  const Deqp::Setup setup{
      .command = plan.deqp, .timeout = Seconds(options.timeout), .folder = folder, .warn = [&](std::string_view text) {
        progress.print(fmt::format("Warning: {}", text));
      }};
  std::atomic<size_t> next = 0;
  run_jobs(std::min(jobs, batches.size()), progress, [&](unsigned job) {
    Deqp deqp(setup, job);
    for (size_t i = next++; i < batches.size(); i = next++) {
      judge_batch(deqp, {batches[i].begin(), batches[i].end()}, plan.expectations, options.retries, record);
    }
  });
}

}  // namespace

int run(const RunOptions& options) {
  Plan plan = make_plan(options);
  const size_t total = plan.cases.rows().size();
  RunFolder folder(options.output, plan.description, options.overwrite);
  Ledger ledger(plan.cases, folder);
  if (const size_t stored = ledger.counts().total(); stored > 0) {
    fmt::print(stderr, "Resuming: {} of {} cases already have results (--overwrite starts again)\n", stored, total);
  }
  ledger.skip(plan.skips);

  stop_processes_on_signals();
  run_pending(options, plan, folder, ledger);
  if (ledger.counts().total() == total) return conclude(folder, plan.cases);
  fmt::print(stderr, "Interrupted after {} of {} cases ({}). The same command resumes the run.\n",
             ledger.counts().total(), total, ledger.counts().to_string());
  return exit_signal_base + stopping_signal();
}

int conclude(const RunFolder& folder, const Results& results) {
  folder.finish(results);
  fmt::print("{}", summary_text(results));
  return count_statuses(results.rows()).unexpected() == 0 ? exit_success : exit_unexpected;
}

}  // namespace scoria::cts
