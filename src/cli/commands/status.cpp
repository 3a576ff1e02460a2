#include "base/numbers.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"
#include "extract/log/run_files.hpp"
#include "report/export.hpp"
#include "report/wording.hpp"

namespace furlong {
namespace {

struct Standings {
  size_t cells = 0;
  size_t done = 0;  ///< Those that have a run; under a fixed number of rounds, all of their runs or a failure.
  size_t failed = 0;
  std::map<std::string, size_t> statuses;
  std::vector<const Run*> failures;
  std::optional<double> seconds_left;
  std::string writer;
  std::vector<UnfinishedRun> running;
  std::string slurm;  ///< How its jobs stand, if it has any.
  std::optional<SlurmJobs::Counts> jobs;
};

Standings count_cells(const Analysis& analysis, const Selection& selection) {
  Standings standings;
  size_t runs_left = 0;
  size_t timed = 0;
  double seconds = 0;
  for (const CellResult& cell : analysis.cells()) {
    if (!selection.keeps_cell(cell.stored->benchmark, cell.stored->keys)) continue;
    const auto wanted = static_cast<size_t>(cell.stored->rounds.value_or(1));
    const size_t left = !cell.runs.empty() && cell.samples.empty() ? 0 : wanted - std::min(wanted, cell.runs.size());
    ++standings.cells;
    standings.done += left == 0 ? 1 : 0;
    standings.failed += cell.failures.empty() ? 0 : 1;
    standings.failures.insert(standings.failures.end(), cell.failures.begin(), cell.failures.end());
    runs_left += left;
    for (const Run* run : cell.runs) {
      ++standings.statuses[run->status];
      const Measurement* time = run->find(wall_time);
      if (time == nullptr) continue;
      ++timed;
      seconds += convert(time->value.value_or(0), time->unit, "s").value_or(0);
    }
  }
  if (timed > 0 && runs_left > 0) {
    standings.seconds_left = seconds / static_cast<double>(timed) * static_cast<double>(runs_left);
  }
  return standings;
}

double seconds_running(const Run& run) { return static_cast<double>(now_ms() - run.started_ms) / 1000; }

Document status_document(const Standings& standings, const Results& results) {
  Strings counts;
  for (const auto& [status, count] : standings.statuses) {
    counts.insert(status == status::ok ? counts.begin() : counts.end(), fmt::format("{} {}", count, status));
  }
  Document document{
      Paragraph{
          fmt::format("{} of {} done, {} failed{}", standings.done, counted(standings.cells, "cell"), standings.failed,
                      standings.seconds_left ? "; about " + format_duration(*standings.seconds_left) + " left" : ""),
          Tone::strong},
      Paragraph{"Runs: " + (counts.empty() ? "none yet" : join(counts))}};
  if (!standings.slurm.empty()) {
    document.emplace_back(Paragraph{"Slurm: " + standings.slurm});
  } else if (!standings.writer.empty() || standings.done < standings.cells) {
    document.emplace_back(Paragraph{standings.writer.empty() ? "Not running; 'furlong run' does the rest"
                                                             : "Running: " + standings.writer});
  }
  for (const auto& [run, boot, folder] : standings.running) {
    document.emplace_back(
        Paragraph{fmt::format("Now: {}, for {}; follow it with: tail -F {}", cell_label(run.benchmark, run.cell),
                              format_duration(seconds_running(run)), short_path(folder / run_file::standard_output))});
  }
  for (const auto& [id, facts] : results.machines) {
    Strings parts;
    for (const auto& [name, value] : facts) parts.push_back(name + ' ' + value);
    document.emplace_back(Paragraph{"Machine: " + join(parts), Tone::faint});
  }
  if (!standings.failures.empty()) document.emplace_back(Heading{"Failed runs"});
  for (const FailureGroup& group : group_failures(standings.failures)) document.emplace_back(failure_bullet(group));
  return document;
}

std::string status_json(const Standings& standings) {
  JsonWriter json;
  json.begin_object()
      .member("format", 1)
      .member("cells", standings.cells)
      .member("done", standings.done)
      .member("failed", standings.failed);
  json.member("seconds_left", standings.seconds_left)
      .member_or_null("writer", standings.writer)
      .name("runs")
      .begin_object();
  for (const auto& [status, count] : standings.statuses) json.member(status, count);
  json.end_object().name("running").begin_list();
  for (const auto& [run, boot, folder] : standings.running) {
    json.begin_object()
        .member("benchmark", run.benchmark)
        .member("cell", run.cell)
        .member("seconds", seconds_running(run));
    json.member("logs", folder.string()).end_object();
  }
  json.end_list().name("slurm");
  if (standings.jobs) {
    json.begin_object()
        .member("running", standings.jobs->running)
        .member("queued", standings.jobs->queued)
        .end_object();
  } else {
    json.null();
  }
  json.name("failures").begin_list();
  for (const Run* run : standings.failures) write_failure(json, *run);
  return json.end_list().end_object().take() + '\n';
}

void add_slurm_jobs(Standings& standings, const Store& store) {
  for (const SlurmBatch& batch : SlurmBatch::all_in(store.folder())) {
    const std::optional<SlurmJobs::Counts> counts = standings.jobs = batch.jobs().count();
    standings.slurm = !counts ? "does not answer"
                      : counts->none()
                          ? "no job is left; 'furlong run --on slurm' does the rest"
                          : fmt::format("{} running, {} queued", counted(counts->running, "task"), counts->queued);
    if (!counts || counts->none()) continue;
    if (standings.seconds_left) *standings.seconds_left /= static_cast<double>(std::max<size_t>(counts->running, 1));
    for (size_t task = 0; task < batch.tasks(); ++task) {
      for (UnfinishedRun& noted : noted_runs(batch.task_folder(task))) {
        if (!store.has_run(noted.run.id)) standings.running.push_back(std::move(noted));
      }
    }
  }
}

int show_status(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const Results results = store.load();
  const Analysis analysis(results);
  Standings standings = count_cells(analysis, selection_of(arguments, store));
  standings.writer = FolderLock::holder(store.folder());
  if (!standings.writer.empty()) standings.running = unfinished_runs(store);
  add_slurm_jobs(standings, store);
  if (arguments.text("format") == "json") {
    print(status_json(standings));
  } else {
    print(status_document(standings, results), arguments.text("format"));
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
