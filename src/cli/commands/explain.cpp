#include "workflows/explain/explain.hpp"
#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "cli/reporting.hpp"
#include "model/layout.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

ExitStatus explain(const Arguments& arguments) {
  catch_interrupts();
  const std::unique_ptr<Plan> plan = load_plan(arguments);
  const Store store(plan->results());
  const Analysis analysis(store.results().with_threshold(threshold_of(arguments)),
                          Scope::everything(arguments.assignments("baseline")));
  refuse_results_of_revisions(*plan, analysis);
  Gate gate = judge_gate(store, analysis, plan->selection(), {.unpaired = true});
  if (!gate.refusal.empty()) fail("{}", gate.refusal);
  const Budget budget(plan->campaign().budget);
  const auto explain_them = [&] {
    const StoreWriter only_writer(plan->results());
    ProgressDisplay progress(ProgressDisplay::usual_style());
    plan->builds().run(progress, Rebuild::missing, {});
    explain_changes(*plan, gate, budget, progress);
  };
  const auto draw = [&] {
    if (gate.explanations.empty()) return;
    write_pictures(analysis, gate, {plan->selection()},
                   arguments.text("outdir", layout::report(plan->results()).native()));
  };
  print_gate(gate, analysis, plan->selection(), arguments, draw, explain_them);
  return ExitStatus::fine;
}

}  // namespace

Subcommand explain_command() {
  return {
      "explain",
      "[FILE]",
      "Profile both sides of each change, and name its cause",
      "furlong takes the regressions and speed-ups from the stored results, and runs their commands again under perf, "
      "callgrind or the profiler of Python, Node or the JVM. "
      "The profiled runs enter no result. For revisions, give --explain to diff or bisect.",
      Options{{"baseline", "KEY=NAME", "The variant to compare with, in place of the campaign's"},
              {"format", "text|md|github|json", "The form of the answer"},
              {"outdir", "DIR", "Where the page with the flame graphs goes (default: report/ in the results folder)"}} +
          campaign_options(),
      {"furlong explain", "furlong explain sort.yaml --baseline impl=old --only impl=new"},
      explain};
}

}  // namespace furlong
