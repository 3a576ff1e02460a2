#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "cli/results_flags.hpp"
#include "process/interrupt.hpp"
#include "runner/slurm/cluster.hpp"

namespace furlong {
namespace {

ExitStatus cancel(const Arguments& arguments) {
  const Path results = Store(results_folder(arguments)).folder();
  const std::vector<SlurmBatch> batches = SlurmBatch::all_in(results);
  const std::string writer = FolderLock::holder(results);
  if (batches.empty()) {
    tell_line(writer.empty() ? "the campaign has no Slurm jobs"
                             : "the campaign has no Slurm jobs; it runs as " + writer + ", which Ctrl-C stops");
    return ExitStatus::fine;
  }
  for (const SlurmBatch& batch : batches) {
    batch.mark_cancelled();
    if (!batch.jobs().cancel()) {
      fail("Slurm does not answer; tasks that have not started will run nothing, but try again for the others");
    }
  }
  if (writer.empty()) {
    StoreWriter store(results);
    ProgressDisplay progress(ProgressDisplay::Style::quiet);
    Cluster cluster(store, progress);
    for (double pause = 0.2; cluster.catch_up(); pause = std::min(pause * 1.5, 10.0)) wait_for(-1, pause);
  }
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
