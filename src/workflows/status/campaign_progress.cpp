#include "workflows/status/campaign_progress.hpp"

#include "analysis/analysis.hpp"
#include "planner/durations.hpp"

namespace furlong {
namespace {

/// The rules that the group was last run by.
BenchmarkInfo rules_of(BenchmarkInfo benchmark, const StoredCell& cell) {
  benchmark.policy.rounds = cell.rounds;
  // How long a group has been played is not stored, so one with a limit of time is done once it may stop.
  if (benchmark.policy.time_limit) benchmark.policy.max_rounds = benchmark.policy.min_rounds;
  return benchmark;
}

void count_runs(const std::vector<Run>& runs, CampaignProgress& progress) {
  progress.failed += std::ranges::any_of(runs, &Run::failed) ? 1 : 0;
  for (const Run& run : runs) {
    ++progress.statuses[run.status];
    if (run.failed()) progress.failures.push_back(run);
  }
}

}  // namespace

CampaignProgress progress_of(const Store& store, const Selection& selection) {
  const bool any_auto = std::ranges::any_of(store.cells(), [](const StoredCell& cell) { return !cell.rounds; });
  const size_t comparisons = any_auto ? count_comparisons(store.results()) : 0;
  CampaignProgress progress;
  Durations durations(&store);
  Normaliser normaliser;
  const Results results = store.results();
  results.for_each_group([&](std::vector<CellRuns>& group) {
    std::vector<Keys> cells;
    std::vector<bool> to_run;
    std::vector<std::vector<Run>> runs;
    for (CellRuns& each : group) {
      const StoredCell& cell = each.cell;
      cells.push_back(cell.keys);
      const bool is_imported = cell.fingerprint.empty();
      to_run.push_back(!is_imported && selection.keeps_cell(cell.benchmark, cell.keys));
      runs.push_back(std::move(each.runs));
    }
    const BenchmarkInfo benchmark = rules_of(results.definition(group.front().cell.benchmark), group.front().cell);
    GroupScheduler scheduler(benchmark, cells, to_run, normaliser);
    scheduler.resume(runs);
    durations.add(scheduler, comparisons);
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!selection.keeps_cell(benchmark.name, cells[i])) continue;
      ++progress.cells;
      progress.done += scheduler.is_done(i, comparisons) ? 1 : 0;
      count_runs(runs[i], progress);
    }
  });
  progress.left = durations.total();
  return progress;
}

}  // namespace furlong
