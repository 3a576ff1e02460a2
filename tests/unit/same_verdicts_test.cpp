#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <random>

#include "analysis/analysis.hpp"
#include "executor/campaign_scheduler.hpp"
#include "scripted_worker.hpp"
#include "store/writer.hpp"
#include "workflows/status/status.hpp"

namespace furlong {
namespace {

/// What one side prints. From round `late` on it has a second row, which makes the fact `mode` a key.
struct Side {
  double seconds = 1;
  std::string unit;
  int late = 0;
};

Side any_side() {
  return {*rc::gen::element(0.5, 1.0, 1.01, 2.0), *rc::gen::element<std::string>("s", "ms", "us", "ms", "MB"),
          *rc::gen::element(1, 2, 5, 9, 1000, 1000)};
}

void print_rows(Run& run, const Side& side, std::mt19937& noise) {
  const double seconds = side.seconds * std::uniform_real_distribution(0.99, 1.01)(noise);
  const double value = convert(seconds, "s", side.unit).value_or(seconds);
  if (run.round < side.late) {
    run.measurements = {{.metric = "time", .value = value, .unit = side.unit, .facts = {{"mode", "fast"}}}};
    return;
  }
  run.promoted = {"mode"};
  run.measurements = {{"time", {{"mode", "fast"}}, value, side.unit},
                      {"time", {{"mode", "slow"}}, 3 * value, side.unit}};
}

/// The verdict and the rounds of each series.
std::map<std::string, std::pair<int, size_t>> verdicts_of(const Contest& contest, size_t comparisons) {
  std::map<std::string, std::pair<int, size_t>> verdicts;
  for (const Contest::Series& series : contest.series()) {
    const Judgement judgement = contest.judge(series, 0, comparisons);
    verdicts[cell_label(series.metric.name, series.keys)] = {static_cast<int>(judgement.verdict), judgement.rounds};
  }
  return verdicts;
}

std::map<std::string, std::pair<int, size_t>> verdicts_of(const CellSummary& variant) {
  std::map<std::string, std::pair<int, size_t>> verdicts;
  for (const CellSummary& cell : variant.group->cells) {
    for (const Sample& sample : cell.samples) {
      if (!sample.metric->judged) continue;
      auto& verdict = verdicts[cell_label(sample.metric->name, sample.output_keys)];
      const Comparison* change = sample.change.get();
      if (change != nullptr && change->paired)
        verdict = {static_cast<int>(change->judgement.verdict), change->judgement.rounds};
    }
  }
  return verdicts;
}

RC_GTEST_PROP(SchedulerAndReport, ReachTheSameVerdicts, ()) {
  const BenchmarkInfo benchmark = compared_with_old({.rounds = RoundSettings::automatic, .max_rounds = 14});
  const TemporaryFolder folder;
  StoreWriter store(folder.path(), StoreWriter::Keep::in_memory);
  store.save(benchmark, 1);
  Normaliser normaliser;
  std::vector<GroupScheduler> groups;
  std::vector<std::array<Side, 2>> sides(*rc::gen::inRange<size_t>(1, 3));
  for (auto& pair : sides) {
    pair = {any_side(), any_side()};
    std::vector<Keys> cells = two_sides;
    for (Keys& cell : cells) {
      cell.set("n", std::to_string(groups.size()));
      store.plan({benchmark.name, cell, "planned", "", RoundSettings::automatic}, {});
    }
    groups.emplace_back(benchmark, cells, std::vector{true, true}, normaliser);
  }

  std::mt19937 noise(*rc::gen::arbitrary<uint32_t>());
  CampaignScheduler campaign(groups, {});
  const auto play = [&](size_t index, const CampaignLimits& limits, size_t /*worker*/) {
    ScriptedWorker worker(groups[index], [&](Run& run, size_t variant) {
      run.fingerprint = "planned";
      print_rows(run, sides[index].at(variant), noise);
    });
    groups[index].play(worker, worker, limits);
    for (const Round& round : worker.rounds) store.add(round);
    for (const Run& run : worker.runs) store.add(run);
  };
  campaign.run(play, [&] { return noise(); });

  const Analysis report(store.results());
  const size_t comparisons = report.comparison_count();
  RC_ASSERT(campaign.comparisons().known() == comparisons);
  RC_ASSERT(count_comparisons(store.results()) == comparisons);
  for (size_t i = 0; i < groups.size(); ++i) {
    RC_ASSERT(verdicts_of(*groups[i].contest(), comparisons) == verdicts_of(report.cells()[2 * i + 1]));
  }
  RC_ASSERT(status_of(store, {}, "").progress.done == 2 * groups.size());
}

}  // namespace

}  // namespace furlong
