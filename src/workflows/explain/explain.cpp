#include "workflows/explain/explain.hpp"

#include "workflows/explain/growth.hpp"

namespace furlong {

void explain_changes(Plan& plan, Gate& gate, const Budget& budget, Progress& progress) {
  constexpr size_t most_profiled = 10;
  auto& all = gate.explanations;
  std::map<std::tuple<const CellSummary*, std::string, bool, bool>, const Comparison*> by_command;
  for (const Comparison* each : gate.changes()) {
    const bool is_gain = each->judgement.verdict == Verdict::better;
    const Sample& sample = *each->variant;
    const auto benchmark = std::ranges::find(plan.campaign().benchmarks, sample.cell->benchmark(), &Benchmark::name);
    const bool runs_alone = benchmark != plan.campaign().benchmarks.end() && benchmark->commands.run.uses("undecided");
    const std::tuple command(sample.cell, runs_alone ? sample.output_keys.get(test_key) : "",
                             sample.metric->unit == "B", is_gain);
    if (by_command.contains(command)) {
      all[each] = all.at(by_command.at(command));
    } else if (by_command.size() < most_profiled) {
      by_command[command] = each;
      all[each] = explain_comparison(plan, *each, is_gain, budget, progress);
    } else {
      all[each] = {.kind = CostGrowth(*each, is_gain).kind(),
                   .is_gain = is_gain,
                   .remarks = {fmt::format("Only the first {} are; select this one with --only.", most_profiled)}};
    }
  }
}

void refuse_results_of_revisions(const Plan& plan, const Analysis& analysis) {
  for (const BenchmarkInfo& stored : analysis.results().benchmarks) {
    const auto own = std::ranges::find(plan.definitions(), stored.name, &BenchmarkInfo::name);
    if (stored.axis_of_revisions.empty() || (own != plan.definitions().end() && !own->axis_of_revisions.empty()))
      continue;
    fail("these results compare revisions; repeat that diff or bisect with --explain, which keeps its builds and runs");
  }
}

}  // namespace furlong
