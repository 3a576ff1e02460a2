#pragma once

#include <functional>

#include "executor/group_scheduler.hpp"

namespace furlong {

/// Makes runs by a function and not by processes, and keeps what the scheduler records.
class ScriptedWorker : public Worker, public Recorder {
 public:
  /// Fills in a run's status and measurements.
  using Script = std::function<void(Run& run, size_t variant)>;

  ScriptedWorker(const GroupScheduler& group, Script script) : group_(group), script_(std::move(script)) {}

  void open(const std::vector<size_t>& /*variants*/, const Take& /*take*/) override {}
  void run_round(const RoundRequest& round, const Take& take) override {
    for (const RunRequest& request : round.runs) {
      Run made;
      made.id = new_id();
      made.benchmark = group_.benchmark();
      made.cell = group_.cells()[request.variant];
      made.purpose = request.purpose;
      made.round = request.round;
      made.attempt = request.attempt;
      script_(made, request.variant);
      order.push_back(request.variant);
      if (!take(request.variant, made)) return;
    }
  }
  void close() override {}
  void begin(const Round& round) override { rounds.push_back(round); }
  void record(const Run& made, const Strings& now_replaced) override {
    runs.push_back(made);
    replaced.insert(replaced.end(), now_replaced.begin(), now_replaced.end());
  }

  std::vector<size_t> order;  ///< The variant of each run, warm-ups too.
  std::vector<Round> rounds;
  std::vector<Run> runs;
  Strings replaced;

 private:
  const GroupScheduler& group_;
  Script script_;
};

inline const std::vector<Keys> two_sides{{{"side", "old"}}, {{"side", "new"}}};

inline BenchmarkInfo compared_with_old(const RoundSettings& policy) {
  return {.name = "b", .compare = {"side"}, .baseline = two_sides[0], .policy = policy};
}

}  // namespace furlong
