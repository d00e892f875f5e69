// Decides the final status of cases: applies the baseline, and runs unexpected results again to find flakes.
#pragma once

#include "cts_runner/data/patterns.h"
#include "cts_runner/deqp/deqp.h"

namespace scoria::cts {

struct Expectations {
  Results baseline;
  Patterns flakes;
};

// Runs the cases, and calls `record` once for each, as soon as its status is certain.
void judge_batch(Deqp& deqp, const CaseNames& cases, const Expectations& expectations, unsigned retries,
                 const std::function<void(const Result&)>& record);

}  // namespace scoria::cts
