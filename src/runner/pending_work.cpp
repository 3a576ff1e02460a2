#include "runner/pending_work.hpp"

#include <set>

#include "ingest/reread.hpp"

namespace furlong {
namespace {

std::string revision_identity(const Benchmark& benchmark, const Keys& cell, const Keys& fingerprint_parts) {
  const auto axis = std::ranges::find_if(benchmark.axes, &Axis::holds_revisions);
  return axis == benchmark.axes.end() ? ""
                                      : Fingerprint{fingerprint_parts}.get(Part::revision) + ' ' + cell.get(axis->name);
}

class Reconciler {
 public:
  Reconciler(Plan& plan, StoreWriter& store, const RunOptions& options, Workplace& place, Harmoniser& harmoniser)
      : plan_(plan), store_(store), options_(options), place_(place), harmoniser_(harmoniser) {}
  PendingWork reconcile();
  void tell(Progress& progress) const;

 private:
  void take_in_group(const Group& group, StoredRuns& stored_runs);
  void schedule(PendingWork::Entry entry);
  void keep_cells_of_absent_files(StoredRuns& stored_runs);
  void drop_failures_if_asked(std::vector<Run>& runs);
  void refresh(Run& run, const Benchmark& benchmark, const Keys& placeholders, const Path& base);

  struct Tally {
    std::map<std::string, size_t> out_of_date;  ///< Runs, by reason.
    size_t reread = 0;
    size_t dropped_failures = 0;
    size_t without_logs = 0;
    double seconds = 0;  ///< The wall time of the runs that are counted next.
    size_t timed = 0;
  };

  Plan& plan_;
  StoreWriter& store_;
  const RunOptions& options_;
  Workplace& place_;
  Harmoniser& harmoniser_;
  Tally tally_;
  std::vector<PendingWork::Entry> entries_;  ///< Of every group.
  PendingWork pending_;
  std::set<std::string> revisions_{""};  ///< Those of the plan.
};

PendingWork Reconciler::reconcile() {
  StoredRuns stored_runs(&store_);
  store_.begin_plan(place_.invocation);
  for (size_t i = 0; i < plan_.definitions().size(); ++i) store_.save(plan_.definitions()[i], i + 1);
  store_.save_file_names(plan_.campaign().file_names);
  store_.save_setting("report", plan_.campaign().report);
  for (const Group& group : plan_.groups()) take_in_group(group, stored_runs);
  keep_cells_of_absent_files(stored_runs);
  store_.commit();
  // Only now does the store know which runs are current, and so what they have settled.
  harmoniser_ = store_.harmoniser();
  for (PendingWork::Entry& entry : entries_) schedule(std::move(entry));
  if (tally_.timed > 0) pending_.seconds_each = tally_.seconds / static_cast<double>(tally_.timed);
  return std::move(pending_);
}

void Reconciler::refresh(Run& run, const Benchmark& benchmark, const Keys& placeholders, const Path& base) {
  if (run.reading == benchmark.reading->digest || run.reading.empty()) return;
  if (reread(store_, run, *benchmark.reading, placeholders, base)) {
    ++tally_.reread;
  } else {
    ++tally_.without_logs;
  }
}

void Reconciler::take_in_group(const Group& group, StoredRuns& stored_runs) {
  const Benchmark& benchmark = group.front().benchmark();
  const auto [resolved, fingerprints] = plan_.resolve(group, stored_runs, true);
  std::vector<std::vector<Run>> runs;
  Strings digests;
  for (size_t i = 0; i < group.size(); ++i) {
    const Variant& variant = resolved.variants[i];
    digests.push_back(variant.fingerprint);
    store_.plan({benchmark.name, variant.cell, variant.fingerprint, variant.run.text(), benchmark.policy.rounds},
                fingerprints[i].parts);
    if (group[i].revision() != nullptr)
      revisions_.insert(revision_identity(benchmark, variant.cell, fingerprints[i].parts));
    StoredRuns::OfCell stored = stored_runs.take(benchmark.name, variant.cell, fingerprints[i]);
    if (stored.newly_out_of_date > 0) tally_.out_of_date[stored.reason] += stored.newly_out_of_date;

    const Builds::Build* build = plan_.builds().of(group[i]);
    const bool build_failed = build != nullptr && !build->failure.empty();
    const bool selected = plan_.selects(group[i]);
    const bool has_succeeded = std::ranges::any_of(stored.current, &Run::usable);
    std::vector<Run>& kept = runs.emplace_back();
    for (Run& run : stored.current) {
      refresh(run, benchmark, variant.reader_placeholders, variant.run.base);
      if (const std::optional<double> seconds = run.wall_seconds()) {
        tally_.seconds += *seconds;
        ++tally_.timed;
      }
      // Other runs may already settle the cell, so a failure among them must not vanish before it is repeated.
      run.state.to_repeat = selected && options_.retry_failed && run.failed();
      if ((selected && (options_.fresh || build_failed)) || (run.state.to_repeat && !has_succeeded)) {
        store_.replace(run.id);
      } else {
        kept.push_back(std::move(run));
      }
    }
    if (selected && build_failed) {
      store_.add(kept.emplace_back(
          place_.unstarted_run(benchmark.name, variant, status::build_error, build->failure, build->log)));
    }
  }
  entries_.push_back({&group, std::move(digests), std::move(runs)});
}

void Reconciler::schedule(PendingWork::Entry entry) {
  GroupScheduler scheduler = plan_.scheduler(*entry.group, harmoniser_);
  scheduler.resume(entry.runs);
  if (options_.play) scheduler.play_by(options_.play);
  if (scheduler.contest() == nullptr && !scheduler.wants_more(0)) return;
  if (!options_.on_slurm) entry.runs.clear();
  pending_.schedules.push_back(std::move(scheduler));
  pending_.entries.push_back(std::move(entry));
}

/// Models are deleted to make room for the next ones, and their results must stay in the tables.
void Reconciler::keep_cells_of_absent_files(StoredRuns& stored_runs) {
  const Campaign& campaign = plan_.campaign();
  std::vector<std::vector<Run>*> kept;
  for (auto& [identity, runs] : stored_runs.rest()) {
    std::erase_if(runs, [](const Run& run) { return !run.state.current; });
    if (runs.empty()) continue;
    const auto benchmark = std::ranges::find(campaign.benchmarks, runs.front().benchmark, &Benchmark::name);
    const Run& first = runs.front();
    if (benchmark == campaign.benchmarks.end() || !lost_only_its_file(*benchmark, first.cell, campaign.file_names)) {
      tally_.out_of_date["the campaign no longer has their cells"] += runs.size();
    } else if (!revisions_.contains(
                   revision_identity(*benchmark, first.cell, store_.fingerprint_parts(first.fingerprint)))) {
      tally_.out_of_date["the revision changed"] += runs.size();
    } else {
      drop_failures_if_asked(runs);
      if (!runs.empty()) kept.push_back(&runs);
    }
  }
  std::ranges::sort(kept, {}, [](const std::vector<Run>* runs) { return runs->front().id; });
  for (std::vector<Run>* runs : kept) {
    const Run& first = runs->front();
    const Benchmark& benchmark = *std::ranges::find(campaign.benchmarks, first.benchmark, &Benchmark::name);
    store_.plan({first.benchmark, first.cell, first.fingerprint, store_.command(first.fingerprint),
                 static_cast<int>(runs->size())},
                {});
    for (Run& run : *runs) refresh(run, benchmark, benchmark.variables.with(run.cell), benchmark.folder);
  }
}

/// Without its file a run cannot be made again, and its failure would otherwise stand for ever.
void Reconciler::drop_failures_if_asked(std::vector<Run>& runs) {
  if (!(options_.retry_failed || options_.fresh) ||
      !plan_.selection().keeps_cell(runs.front().benchmark, runs.front().cell))
    return;
  for (const Run& run : runs) {
    if (run.failed()) store_.replace(run.id);
  }
  tally_.dropped_failures += std::erase_if(runs, [](const Run& run) { return run.failed(); });
}

void Reconciler::tell(Progress& progress) const {
  for (const auto& [reason, runs] : tally_.out_of_date) {
    if (options_.is_step) break;
    progress.note(
        fmt::format("{} out of date: {}", counted(runs, "stored run") + (runs == 1 ? " is" : " are"), reason));
  }
  if (tally_.dropped_failures > 0) {
    progress.note(
        fmt::format("set aside {} whose file has left the disk", counted(tally_.dropped_failures, "failed run")));
  }
  if (tally_.reread > 0) {
    progress.note(
        fmt::format("read the logs of {} again, with the new settings", counted(tally_.reread, "stored run")));
  }
  if (tally_.without_logs > 0) {
    progress.warn(
        fmt::format("the logs of {} were deleted, so the numbers that were read from them stay as they are; --fresh "
                    "measures them again",
                    counted(tally_.without_logs, "stored run")));
  }
  for (const Builds::Build& build : plan_.builds().all()) {
    if (!build.failure.empty()) progress.warn(fmt::format("{}: {}", build.label, build.failure));
  }
  for (const std::string& failure : plan_.probes().failures()) progress.warn(failure);
  for (const std::string& warning : plan_.warnings()) progress.warn(warning);
}

}  // namespace

PendingWork reconcile(Plan& plan, StoreWriter& store, const RunOptions& options, Workplace& place,
                      Harmoniser& harmoniser, Progress* progress) {
  Reconciler reconciler(plan, store, options, place, harmoniser);
  PendingWork pending = reconciler.reconcile();
  if (progress != nullptr) reconciler.tell(*progress);
  return pending;
}

}  // namespace furlong
