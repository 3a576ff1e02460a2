#include "workflows/keep/keep.hpp"
#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

void tell_what_was_kept(const KeptRuns& runs) {
  for (const auto& [reason, count] : runs.kept) {
    print_line(fmt::format("kept {}, although {}", counted(count, "run"), reason));
    if (!runs.overruled.contains(reason)) continue;
    for (const std::string& input : runs.overruled.at(reason)) print_line("  changed: " + input);
  }
  print(runs.kept.empty() ? "nothing was kept: no selected cell lacks runs and has older ones to take\n"
                          : "'furlong keep --undo' takes this back\n");
  flush_results();
  for (const auto& [reason, count] : runs.refused) {
    tell_warning(fmt::format("cannot keep {}, as {}", counted(count, "run"), reason));
  }
  if (!runs.ambiguous.empty()) {
    tell_warning(fmt::format(
        "kept nothing for {}, as several cells have the same command and nothing tells which was which: {}; rename "
        "one thing at a time, with a 'furlong keep' after each",
        counted(runs.ambiguous.size(), "cell"), join_some(runs.ambiguous, 3)));
  }
}

ExitStatus keep(const Arguments& arguments) {
  const std::unique_ptr<Plan> plan = load_plan(arguments);
  if (!Store::exists(plan->results())) {
    fail(
        "there are no results in {}; if the campaign's file was renamed, rename its results folder too, or name that "
        "with -o",
        short_path(plan->results()));
  }
  catch_interrupts();
  StoreWriter store(plan->results());
  ProgressDisplay progress(ProgressDisplay::usual_style());
  const BuiltPlan built = build_plan(*plan, store, {}, progress);
  if (arguments.has("undo")) {
    print(fmt::format("took back the last 'keep', of {}\n", counted(undo_keep(built), "run")));
  } else {
    tell_what_was_kept(keep_runs(built));
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand keep_command() {
  return {"keep",
          "[FILE]",
          "Declare out-of-date runs current",
          "Use this command after a change that cannot move the results, such as a comment in a script or a new name "
          "for a value. It runs the campaign's builds, and no benchmark. Reports say which runs were kept. FILE "
          "defaults to furlong.yaml.",
          campaign_options() + Options{{"undo", "", "Take back the last 'keep' of the selected cells"}},
          {"furlong keep", "furlong keep sweep.yaml --except backend=vulkan", "furlong keep --undo"},
          keep};
}

}  // namespace furlong
