#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "cli/results_flags.hpp"
#include "runner/slurm/cluster.hpp"

namespace furlong {
namespace {

ExitStatus cancel(const Arguments& arguments) {
  const Path results = Store(results_folder(arguments)).folder();
  if (SlurmBatch::all_in(results).empty()) {
    const std::string writer = FolderLock::holder(results);
    tell_line(writer.empty() ? "the campaign has no Slurm jobs"
                             : "the campaign has no Slurm jobs; it runs as " + writer + ", which Ctrl-C stops");
    return ExitStatus::fine;
  }
  ProgressDisplay progress(ProgressDisplay::Style::quiet);
  cancel_jobs(results, progress);
  tell_line("cancelled; finished runs are stored, and the next 'furlong run' does the rest");
  return ExitStatus::fine;
}

}  // namespace

Subcommand cancel_command() {
  return {"cancel",
          "[DIR]",
          "Stop the Slurm jobs of a campaign",
          "Finished runs are kept. DIR defaults to furlong.results.",
          {{"results", "DIR", "The results folder, in place of DIR", 'o'}},
          {"furlong cancel sweep.results"},
          cancel};
}

}  // namespace furlong
