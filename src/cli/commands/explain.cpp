#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_display.hpp"
#include "cli/reporting.hpp"
#include "gate/code_gaps.hpp"
#include "model/layout.hpp"
#include "process/interrupt.hpp"
#include "workflows/explain/explainer.hpp"

namespace furlong {
namespace {

int explain(const Arguments& arguments) {
  catch_interrupts();
  const std::unique_ptr<Plan> plan = load_plan(arguments);
  const Store store(plan->results());
  Results results = load_results(store, arguments, Facts::kept);
  store.add_commands(results.cells);
  const Analysis analysis(results, baseline_of(arguments, results));
  for (const BenchmarkInfo& stored : results.benchmarks) {
    const auto own = std::ranges::find(plan->definitions(), stored.name, &BenchmarkInfo::name);
    const bool has_revisions = own != plan->definitions().end() && !own->axis_of_revisions.empty();
    if (!stored.axis_of_revisions.empty() && !has_revisions) {
      fail(
          "these results compare revisions; repeat that diff or bisect with --explain, which keeps its builds and "
          "runs");
    }
  }
  GateOptions options{false, true, code_gaps(store, results, plan->selection())};
  const GateResult gate = judge_gate(analysis, plan->selection(), options);
  if (const auto* nothing = std::get_if<NothingToJudge>(&gate)) fail("{}", nothing->reason);
  if (std::get<Gate>(gate).count(Verdict::worse) == 0) {
    tell_line("nothing is worse than its baseline, so there is nothing to explain");
  } else {
    const StoreWriter only_writer(plan->results());
    ProgressDisplay progress(ProgressDisplay::Style::lines);
    plan->builds().run(progress, Rebuild::missing, {});
    options.explanations = explain_regressions(*plan, analysis, progress);
    write_pictures(analysis, plan->selection(), arguments.text("outdir", layout::report(plan->results()).native()),
                   options);
  }
  print_gate(analysis, plan->selection(), arguments, options);
  return exit_status::fine;
}

}  // namespace

Subcommand explain_command() {
  return {
      "explain",
      "[FILE]",
      "Profile both sides of each regression, and name its cause",
      "furlong takes the regressions from the stored results, and runs their commands again under perf or callgrind. "
      "The profiled runs enter no result. For revisions, give --explain to diff or bisect.",
      Options{{"baseline", "KEY=NAME", "The variant to compare with, in place of the campaign's"},
              {"format", "text|md|github|json", "The form of the answer"},
              {"outdir", "DIR", "Where the page with the flame graphs goes (default: report/ in the results folder)"}} +
          campaign_options(),
      {"furlong explain", "furlong explain sort.yaml --baseline impl=old --only impl=new"},
      explain};
}

}  // namespace furlong
