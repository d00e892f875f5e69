#include "engine/time_limit.h"

#include <cstdio>
#include <cstdlib>
#include <locale>
#include <sstream>
#include <utility>

#include "engine/threads.h"
#include "support/error.h"

namespace scoria::engine {
namespace {

class WatchedCode final : public codegen::Executable {
 public:
  WatchedCode(std::unique_ptr<codegen::Executable> code, const TimeLimit& limit, TimeLimit::Name name)
      : code_(std::move(code)), limit_(limit), name_(std::move(name)) {}

  size_t scratch_size() const override { return code_->scratch_size(); }
  void run(const codegen::DispatchState& state, const codegen::WorkgroupRow& row, std::byte* scratch) const override {
    watch([&] { code_->run(state, row, scratch); });
  }
  void call(const codegen::DispatchState* state, const void* data, std::byte* scratch) const override {
    watch([&] { code_->call(state, data, scratch); });
  }

 private:
  // Stopped code returns on the host, and throws on an emulator.
  void watch(const auto& work) const {
    try {
      work();
    } catch (const Error&) {
      limit_.check(name_);
      throw;
    }
    limit_.check(name_);
  }

  std::unique_ptr<codegen::Executable> code_;
  const TimeLimit& limit_;
  TimeLimit::Name name_;
};

}  // namespace

std::optional<Seconds> time_limit_from_environment() {
  constexpr double shortest = 0.001;
  constexpr double longest = 1'000'000;
  const char* text = std::getenv("SCORIA_TIME_LIMIT");
  if (!text || !*text) return std::nullopt;
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double seconds = 0;
  std::string rest;
  if (!(stream >> seconds) || stream >> rest || seconds < shortest || seconds > longest) {
    fail(ErrorKind::invalid_input, "SCORIA_TIME_LIMIT is \"{}\", but must be a number of seconds from {} to {}", text,
         shortest, longest);
  }
  return Seconds(seconds);
}

TimeLimit::TimeLimit(Seconds limit) : limit_(limit), thread_(start_thread("scoria-clock", [this] { serve(); })) {}

TimeLimit::~TimeLimit() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

// A deadline only moves later, so the thread need not be woken while it waits for one.
void TimeLimit::start() {
  const std::lock_guard lock(mutex_);
  if (!deadline_) changed_.notify_one();
  deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(limit_);
  has_expired_ = false;
}

void TimeLimit::check(const Name& running) const {
  if (!has_expired_) return;
  const std::string message =
      fmt::format("a submit ran past SCORIA_TIME_LIMIT ({} s), in {}", limit_.count(), running());
  // Whoever sets the limit wants to know what hit it, and few programs listen to the driver.
  if (!has_reported_.exchange(true)) std::fprintf(stderr, "scoria: %s\n", message.c_str());
  throw Error(ErrorKind::over_limit, message);
}

std::unique_ptr<codegen::Executable> TimeLimit::watch(std::unique_ptr<codegen::Executable> code, Name name) const {
  return std::make_unique<WatchedCode>(std::move(code), *this, std::move(name));
}

void TimeLimit::serve() {
  std::unique_lock lock(mutex_);
  while (!is_ending_) {
    if (!deadline_) {
      changed_.wait(lock);
    } else if (const Clock::time_point deadline = *deadline_; Clock::now() < deadline) {
      changed_.wait_until(lock, deadline);
    } else {
      has_expired_ = true;
      deadline_.reset();
    }
  }
}

}  // namespace scoria::engine
