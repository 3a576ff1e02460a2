#include "cli/commands.hpp"
#include "cli/reporting.hpp"
#include "gate/code_gaps.hpp"

namespace furlong {
namespace {

void judge_own_metrics(Results& results, const Strings& names) {
  for (BenchmarkInfo& benchmark : results.benchmarks) {
    const size_t declared = benchmark.metrics.declared().size();
    benchmark.metrics = benchmark.metrics.with_own_judged(names);
    if (benchmark.metrics.declared().size() == declared) continue;
    benchmark.notes.emplace_back(
        "--only adds a metric that the campaign does not judge. For 'rounds: auto' to wait for its verdict, name it "
        "under 'metrics'.");
  }
}

/// Runs keep `cpu_time` only if it was asked for when they were read.
void add_cpu_time(Run& run) {
  const std::optional<double> user = run.seconds_of(user_time);
  const std::optional<double> system = run.seconds_of(system_time);
  if (user && system && run.find(cpu_time) == nullptr) run.measurements.push_back({cpu_time, {}, *user + *system, "s"});
}

void judge_also(Results& results, const Strings& names) {
  for (BenchmarkInfo& benchmark : results.benchmarks) benchmark.metrics = benchmark.metrics.with_judged(names);
  if (contains(names, cpu_time)) std::ranges::for_each(results.runs, add_cpu_time);
}

int check(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  Results results = load_results(store, arguments);
  judge_also(results, arguments.all("judge"));
  judge_own_metrics(results, selection_of(arguments).asked(metric_key));
  const Analysis analysis(results, baseline_of(arguments, results));
  const Selection selection = selection_of(arguments, store);
  return print_gate(analysis, selection, arguments,
                    {arguments.has("strict"), arguments.has("unpaired"), code_gaps(store, results, selection)});
}

}  // namespace

Subcommand check_command() {
  return {"check",
          "[DIR]",
          "Give verdicts against the baseline, and an exit status for CI",
          "This command judges the stored runs, and runs nothing. The exit status is:\n"
          "  0  The gate passed.\n"
          "  1  A variant is worse than its baseline, or failed where the baseline succeeded.\n"
          "  2  There is nothing to judge.\n"
          "  3  The gate is undecided, as when there were too few rounds to detect a regression.",
          gate_options() +
              Options{{"baseline", "KEY=NAME", "The variant to compare with, in place of the campaign's"},
                      {"judge", "METRIC", "Give verdicts on this metric too, such as peak_rss or cpu_time"},
                      {"threshold", "PERCENT", "The least change that matters, for every metric"}} +
              results_options(),
          {"furlong check", "furlong check sort.results --baseline impl=old --strict --format junit"},
          check};
}

}  // namespace furlong
