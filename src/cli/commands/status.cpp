
#include "report/status.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"
#include "extract/log/run_files.hpp"
#include "planner/standing.hpp"

namespace furlong {
namespace {

void add_runs_in_hand(Status& state, const Store& store, const Path& folder) {
  for (UnfinishedRun& noted : noted_runs(folder)) {
    if (store.has_run(noted.run.id)) continue;
    state.running.push_back({std::move(noted.run), noted.folder / run_file::standard_output});
  }
}

void add_slurm_jobs(Status& state, const Store& store) {
  for (const SlurmBatch& batch : SlurmBatch::all_in(store.folder())) {
    const std::optional<SlurmJobs::Counts> counts = batch.jobs().count();
    state.jobs.reset();
    if (!counts) {
      state.slurm = "does not answer";
      continue;
    }
    state.jobs = {counts->running, counts->queued};
    if (counts->none()) {
      state.slurm = "no job is left; 'furlong run --on slurm' does the rest";
      continue;
    }
    state.slurm = fmt::format("{} running, {} queued", counted(counts->running, "task"), counts->queued);
    std::optional<double>& seconds_left = state.standing.seconds_left;
    if (seconds_left) *seconds_left /= static_cast<double>(std::max<size_t>(counts->running, 1));
    for (size_t task = 0; task < batch.tasks(); ++task) add_runs_in_hand(state, store, batch.task_folder(task));
  }
}

int show_status(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  Status state{standing_of(store, selection_of(arguments, store)), store.machines(),
               FolderLock::holder(store.folder())};
  if (!state.writer.empty()) add_runs_in_hand(state, store, store.folder());
  add_slurm_jobs(state, store);
  if (arguments.text("format") == "json") {
    print(status_json(state));
  } else {
    print(status_document(state), arguments.text("format"));
  }
  return exit_status::fine;
}

}  // namespace

Subcommand status_command() {
  return {"status",
          "[DIR]",
          "Show progress and failures, also during a run",
          "DIR defaults to furlong.results.",
          Options{{"format", "text|md|json", "The form of the answer"}} + results_options(),
          {"furlong status sweep.results"},
          show_status};
}

}  // namespace furlong
