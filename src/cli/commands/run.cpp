#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "cli/reporting.hpp"
#include "pictures/picture_folder.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

ExitStatus run(const Arguments& arguments) {
  const RunOptions options = run_options_of(arguments);
  const std::unique_ptr<Plan> plan = load_plan(arguments);
  if (const std::string warning = rounds_warning(*plan); !warning.empty()) tell_warning(warning);
  const Arguments settings = arguments.with_defaults(plan->campaign().report, report_options());
  if (settings.has("outdir")) PictureFolder(settings.text("outdir")).refuse_strangers();  // before the time is spent
  catch_interrupts();
  StoreWriter store(plan->results());
  bool ended_early = false;
  bool broke_off = false;
  try {
    ProgressDisplay progress(ProgressDisplay::usual_style());
    const Played::End end = carry_out(*plan, store, options, progress);
    if (end == Played::End::left_with_slurm) {
      tell_detached(plan->results(), "run");
      return ExitStatus::fine;
    }
    ended_early = end == Played::End::ended_early;
  } catch (const Interrupted&) {
    tell_line("interrupted; finished runs are stored, and the next 'furlong run' does the rest");
    throw;
  } catch (const Error& error) {
    // Days of results may be stored by now, so they are shown all the same.
    tell_error(error.what());
    broke_off = true;
  }
  const Store stored(plan->results());
  const Remarks objections = print_report(stored, arguments, plan->selection());
  return exit_status_of({.has_failure = !broke_off && (ended_early || any_selected_run_failed(stored, *plan)),
                         .has_no_answer = broke_off,
                         .remarks = objections});
}

}  // namespace

Subcommand run_command() {
  return {"run",
          "[FILE]",
          "Run what is missing, then print the report",
          "Finished runs are kept, so you can stop a campaign and start it again at any time. FILE defaults to "
          "furlong.yaml. The exit status is 1 while any selected cell has a failed run, and 3 if revisions did not "
          "each run their own code.",
          campaign_options() + run_options() + fill_option() + cluster_options() + report_options(),
          {"furlong run", "furlong run sweep.yaml --only backend=vulkan --retry-failed"},
          run};
}

}  // namespace furlong
