#include "workflows/status/status.hpp"

#include "extract/log/run_files.hpp"
#include "report/export.hpp"
#include "report/wording.hpp"
#include "runner/slurm/batch.hpp"
#include "store/running.hpp"

namespace furlong {
namespace {

double seconds_running(const Run& run) { return static_cast<double>(now_ms() - run.started_ms) / 1000; }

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
    for (size_t task = 0; task < batch.tasks(); ++task) add_runs_in_hand(state, store, batch.task_folder(task));
  }
}

/// Takes from the time left what the runs in hand have used, and shares the rest among those that run side by side.
void count_runs_in_hand(Status& state) {
  std::optional<double>& seconds = state.progress.left.seconds;
  if (!seconds) return;
  double spent = 0;
  for (const Status::RunningRun& in_hand : state.running) spent += seconds_running(in_hand.run);
  const size_t workers = std::max({size_t{1}, state.running.size(), state.jobs ? state.jobs->running : 0});
  seconds = std::max(*seconds - spent, 0.0) / static_cast<double>(workers);
}

/// The rules that the group was last run by.
BenchmarkInfo rules_of(BenchmarkInfo benchmark, const StoredCell& cell) {
  benchmark.policy.rounds = cell.rounds;
  // How long a group has been played is not stored, so one with a limit of time is done once it may stop.
  if (benchmark.policy.time_limit) benchmark.policy.limit_rounds(benchmark.policy.min_rounds);
  return benchmark;
}

void count_runs(const std::vector<Run>& runs, CampaignProgress& progress) {
  progress.failed += std::ranges::any_of(runs, &Run::failed) ? 1 : 0;
  for (const Run& run : runs) {
    ++progress.statuses[run.status];
    if (run.failed()) progress.failures.push_back(run);
  }
}

CampaignProgress progress_of(const Store& store, const Selection& selection) {
  const bool any_auto = std::ranges::any_of(store.cells(), [](const StoredCell& cell) { return !cell.rounds; });
  const size_t comparisons = any_auto ? count_comparisons(store.results()) : 0;
  CampaignProgress progress;
  Durations durations(&store);
  Normaliser normaliser;
  const Results results = store.results();
  results.for_each_group([&](std::vector<CellRuns>& group) {
    std::vector<Keys> cells;
    std::vector<bool> to_run;
    std::vector<std::vector<Run>> runs;
    for (CellRuns& each : group) {
      const StoredCell& cell = each.cell;
      cells.push_back(cell.keys);
      const bool is_imported = cell.fingerprint.empty();
      to_run.push_back(!is_imported && selection.keeps_cell(cell.benchmark, cell.keys));
      runs.push_back(std::move(each.runs));
    }
    const BenchmarkInfo benchmark = rules_of(results.definition(group.front().cell.benchmark), group.front().cell);
    GroupScheduler scheduler(benchmark, cells, to_run, normaliser);
    scheduler.resume(runs);
    durations.add(scheduler, comparisons);
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!selection.keeps_cell(benchmark.name, cells[i])) continue;
      ++progress.cells;
      progress.done += scheduler.is_done(i, comparisons) ? 1 : 0;
      count_runs(runs[i], progress);
    }
  });
  progress.left = durations.total();
  return progress;
}

}  // namespace

Status status_of(const Store& store, const Selection& selection, const std::string& writer) {
  Status state{progress_of(store, selection), store.machines(), writer};
  if (!state.writer.empty()) add_runs_in_hand(state, store, store.folder());
  add_slurm_jobs(state, store);
  count_runs_in_hand(state);
  return state;
}

std::string duration_text(const TimeLeft& left) {
  return (left.is_least || left.unknown_cells > 0 ? "at least " : "about ") + format_duration(left.seconds.value_or(0));
}

Document status_document(const Status& state) {
  const CampaignProgress& progress = state.progress;
  Strings counts;
  for (const auto& [status, count] : progress.statuses) {
    counts.insert(status == status::ok ? counts.begin() : counts.end(), fmt::format("{} {}", count, status));
  }
  Document document{Paragraph{fmt::format("{} of {} done, {} failed{}", progress.done, counted(progress.cells, "cell"),
                                          progress.failed,
                                          progress.left.seconds ? "; " + duration_text(progress.left) + " left" : ""),
                              Tone::strong},
                    Paragraph{"Runs: " + (counts.empty() ? "none yet" : join(counts))}};
  if (!state.slurm.empty()) {
    document.emplace_back(Paragraph{"Slurm: " + state.slurm});
  } else if (!state.writer.empty() || progress.done < progress.cells) {
    document.emplace_back(
        Paragraph{state.writer.empty() ? "Not running; 'furlong run' does the rest" : "Running: " + state.writer});
  }
  for (const auto& [run, output] : state.running) {
    document.emplace_back(
        Paragraph{fmt::format("Now: {}, for {}; follow it with: tail -F {}", cell_label(run.benchmark, run.cell),
                              format_duration(seconds_running(run)), short_path(output))});
  }
  for (const auto& [id, facts] : state.machines) {
    Strings parts;
    for (const auto& [name, value] : facts) parts.push_back(name + ' ' + value);
    document.emplace_back(Paragraph{"Machine: " + join(parts), Tone::faint});
  }
  if (!progress.failures.empty()) document.emplace_back(Heading{"Failed runs"});
  const std::vector<const Run*> failures = mapped(progress.failures, [](const Run& run) { return &run; });
  for (const FailureGroup& group : group_failures(failures)) document.emplace_back(failure_bullet(group, true));
  return document;
}

std::string status_json(const Status& state) {
  const CampaignProgress& progress = state.progress;
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).member("cells", progress.cells).member("done", progress.done);
  json.member("failed", progress.failed).member("seconds_left", progress.left.seconds);
  json.member_or_null("writer", state.writer).name("runs").begin_object();
  for (const auto& [status, count] : progress.statuses) json.member(status, count);
  json.end_object().name("running").begin_list();
  for (const auto& [run, output] : state.running) {
    json.begin_object().member("benchmark", run.benchmark).member("cell", run.cell);
    json.member("seconds", seconds_running(run)).member("logs", output.parent_path().string()).end_object();
  }
  json.end_list().name("slurm");
  if (state.jobs) {
    json.begin_object().member("running", state.jobs->running).member("queued", state.jobs->queued).end_object();
  } else {
    json.null();
  }
  json.name("failures").begin_list();
  for (const Run& run : progress.failures) write_failure(json, run);
  return json.end_list().end_object().take() + '\n';
}

}  // namespace furlong
