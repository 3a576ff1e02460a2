#include "workflows/diff/diff.hpp"
#include "gate/checks.hpp"

namespace furlong {
namespace {

GateOptions for_fresh_sides(GateOptions options, const Sides& sides) {
  options.unpaired |= sides.use_stored_runs;
  options.just_measured = true;
  return options;
}

}  // namespace

void retire_last_comparison(const Campaign& campaign, const Path& results) {
  if (!Store::exists(results) || !contains(Store(results).axes(), revision_axis)) return;
  StoreWriter store(results);
  const OtherCampaigns others(campaign, &store);
  for (const StoredCell& cell : store.cells()) {
    const bool is_own = std::ranges::count(campaign.benchmarks, cell.benchmark, &Benchmark::name) > 0 &&
                        !others.namesakes.contains(cell.benchmark);
    if (is_own && cell.keys.has(revision_axis)) store.unplan(cell);
  }
  store.commit();
}

std::unique_ptr<Plan> plan_of_sides(Campaign campaign, const Sides& sides, Selection selection, const Path& results) {
  for (Benchmark& benchmark : campaign.benchmarks) {
    benchmark.notes = {sides.note};
    std::ranges::copy(sides.accept_rules, std::back_inserter(benchmark.accept_rules));
    ReaderConfig config = *benchmark.reader_config;
    config.metrics = config.metrics.with_own_judged(selection.asked(metric_key));
    benchmark.reader_config = std::make_shared<const ReaderConfig>(std::move(config));
    // Without a partner there is no verdict to wait for, but a spread is needed.
    if (sides.use_stored_runs) benchmark.policy.min_rounds = std::min(10, benchmark.policy.max_rounds);
  }
  selection.widen(revision_axis, "base");  // whichever sides are asked for, it is what they are compared with
  return plan_of(std::move(campaign), selection, results);
}

// A command that has no file does not speak for the campaigns in its folder.
Diff::Diff(const Store& store, const Plan& plan, const Sides& sides, GateOptions options)
    : analysis(plan.campaign().file.empty() ? store.results().only_of(plan.definitions()) : store.results(),
               Scope::everything()),
      gate(judge_gate(store, analysis, plan.selection(), for_fresh_sides(std::move(options), sides))) {}

bool Diff::lacks_base() const {
  return gate.status == ExitStatus::undecided &&
         contains(mapped(gate.remarks, &Remark::kind), Remark::Kind::baseline_failed);
}

bool Diff::has_passed_no_change(const Plan& plan, const Sides& sides) const {
  if (sides.untracked_alone.empty() || gate.status != ExitStatus::fine || !gate.new_cells.empty()) return false;
  if (gate.ran_same_bytes()) return true;
  const auto has_untracked = [&](const WatchedFiles& files) {
    return std::ranges::any_of(sides.untracked_alone, [&](const std::string& name) {
      const auto file = files.find(PathNames::of_source + '/' + name);
      return file != files.end() && was_used(file->second);
    });
  };
  for (const Builds::Build& build : plan.builds().all()) {
    if (const Observation inputs = build.stored_inputs(); inputs.files && has_untracked(*inputs.files)) return false;
  }
  return std::ranges::none_of(analysis.cells(), [&](const CellSummary& cell) { return has_untracked(files_of(cell)); });
}

}  // namespace furlong
