#pragma once

#include "scripted_worker.hpp"
#include "store/writer.hpp"

namespace furlong {

/// A results folder in memory, which a test fills with rounds of given times.
class StoredResults {
 public:
  /// For a variant whose runs fail.
  static constexpr double crashes = -1;
  /// The times of a variant repeat, round after round.
  using Times = std::vector<double>;

  explicit StoredResults(BenchmarkInfo benchmark) : benchmark_(std::move(benchmark)) { store.save(benchmark_, 1); }

  void plan(const std::vector<Keys>& cells) {
    for (const Keys& cell : cells) store.plan({benchmark_.name, cell, "planned", "", benchmark_.policy.rounds}, {});
  }

  void play(const std::vector<Keys>& cells, const std::vector<Times>& times) {
    plan(cells);
    GroupScheduler group(benchmark_, cells, std::vector(cells.size(), true), normaliser_);
    ScriptedWorker worker(group, [&](Run& run, size_t variant) {
      const double time = times[variant][static_cast<size_t>(run.round) % times[variant].size()];
      run.fingerprint = "planned";
      if (time == crashes) run.status = status::runtime_error;
      if (time != crashes) run.measurements = {{.metric = "time", .value = time, .unit = "ms"}};
    });
    group.play(worker, worker, {});
    for (const Round& round : worker.rounds) store.add(round);
    for (const Run& run : worker.runs) store.add(run);
  }

  TemporaryFolder folder;
  StoreWriter store{folder.path(), StoreWriter::Keep::in_memory};

 private:
  BenchmarkInfo benchmark_;
  Normaliser normaliser_;
};

/// The sides "old" and "new" of one model.
inline std::vector<Keys> sides_of_model(const std::string& model) {
  return mapped(two_sides, [&](const Keys& side) { return Keys{{"model", model}}.with(side); });
}

}  // namespace furlong
