// Gets one attempt at every case of a batch, starting deqp as often as that takes.
#pragma once

#include <set>

#include "cts_runner/deqp/session.h"
#include "cts_runner/report/run_folder.h"

namespace scoria::cts {

using CaseNames = std::set<std::string_view>;

// Images and shader sources cost time, and matter only where a case fails.
enum class Logging : uint8_t { brief, full };

enum class KeepLog : uint8_t { no, yes };

class Deqp {
 public:
  struct Setup {
    Command command;  // With the user's arguments alone.
    Seconds timeout;
    const RunFolder& folder;
    std::function<void(std::string_view)> warn;
  };
  using Report = std::function<KeepLog(const Attempt&)>;

  // Jobs that run at the same time need different numbers.
  Deqp(const Setup& setup, unsigned job);

  // Calls `report` once for each case. Throws if deqp cannot run anything on this driver.
  void run(CaseNames cases, Logging logging, const Report& report);

 private:
  Command command(Logging logging, std::initializer_list<std::string> more_arguments) const;
  SessionEnd run_once(const CaseNames& cases, Logging logging, Seconds timeout,
                      const std::function<void(const Attempt&)>& report);
  void check_that_it_starts(std::string_view any_case);
  void isolate(const CaseNames& cases, Attempt failure, Logging logging, const Report& report);
  bool deliver(const Attempt& attempt, const Report& report) const;
  void save_qpa_logs(const CaseNames& cases) const;

  const Setup& setup_;
  Path case_list_;
  Path qpa_log_;
};

}  // namespace scoria::cts
