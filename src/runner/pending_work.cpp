#include "runner/pending_work.hpp"

#include <ranges>
#include <set>

#include "ingest/reread.hpp"
#include "provenance/inputs.hpp"

namespace furlong {
namespace {

std::string revision_identity(const Benchmark& benchmark, const Keys& cell, const Keys& fingerprint_parts) {
  const auto axis = std::ranges::find_if(benchmark.axes, &Axis::holds_revisions);
  return axis == benchmark.axes.end() ? ""
                                      : Fingerprint{fingerprint_parts}.get(Part::revision) + ' ' + cell.get(axis->name);
}

class Reconciler {
 public:
  Reconciler(Plan& plan, StoreWriter& store, const RunOptions& options, Host& host, Normaliser& normaliser)
      : plan_(plan), store_(store), options_(options), host_(host), normaliser_(normaliser) {}
  PendingWork reconcile();
  void tell(Progress& progress) const;

 private:
  void take_in_group(const Group& group, StoredRuns& stored_runs);
  [[nodiscard]] std::vector<StoredCell> cells_of_other_campaigns();
  void store_single_rounds_as_paired(std::vector<std::vector<Run>>& runs);
  void schedule(PendingWork::Entry entry);
  void keep_cells_of_absent_files(const StoredRuns& stored_runs);
  [[nodiscard]] bool loses_its_partners(const Benchmark& benchmark, const Run& run) const;
  void drop_failures_if_asked(std::vector<Run>& runs);
  void refresh(Run& run, const Benchmark& benchmark, const Keys& placeholders, const Path& base);

  struct Tally {
    std::map<std::string, size_t> out_of_date;  ///< Runs, by reason.
    Strings other_benchmarks;
    std::string displaced_campaign;  ///< Another file, with a benchmark of the same name.
    FinishedWork to_repeat;
    FinishedWork of_lost_cells;  ///< It may be what the new cells are about to repeat.
    bool has_new_cells = false;
    size_t reread = 0;
    size_t dropped_failures = 0;
    size_t without_logs = 0;
    double seconds = 0;  ///< The wall time of the runs that are counted next.
    size_t timed = 0;
  };

  Plan& plan_;
  StoreWriter& store_;
  const RunOptions& options_;
  Host& host_;
  Normaliser& normaliser_;
  Tally tally_;
  std::vector<PendingWork::Entry> entries_;  ///< Of every group.
  PendingWork pending_;
  std::set<std::string> revisions_{""};  ///< Those of the plan.
};

PendingWork Reconciler::reconcile() {
  StoredRuns stored_runs(&store_);
  const std::vector<StoredCell> of_others = cells_of_other_campaigns();
  store_.begin_plan(host_.invocation);
  for (size_t i = 0; i < plan_.definitions().size(); ++i) store_.save(plan_.definitions()[i], i + 1);
  store_.save_file_names(plan_.campaign().file_names);
  store_.save_setting("report", plan_.campaign().report);
  for (const Group& group : plan_.groups()) take_in_group(group, stored_runs);
  for (const StoredCell& cell : of_others) {
    store_.plan(cell, {});
    stored_runs.pass_over(cell);
    add_once(tally_.other_benchmarks, cell.benchmark);
  }
  keep_cells_of_absent_files(stored_runs);
  save_inputs(store_, plan_.inputs());
  store_.commit();
  // Only now does the store know which runs are current, and so what they have settled.
  normaliser_ = store_.normaliser();
  for (PendingWork::Entry& entry : entries_) schedule(std::move(entry));
  if (tally_.timed > 0) pending_.seconds_each = tally_.seconds / static_cast<double>(tally_.timed);
  return std::move(pending_);
}

/// Another campaign file may share the folder, and its regressions must not vanish from it. One that is gone was
/// renamed.
std::vector<StoredCell> Reconciler::cells_of_other_campaigns() {
  const OtherCampaigns found(plan_.campaign(), store_);
  const Strings& others = found.benchmarks;
  for (const auto& [name, file] : found.namesakes) tally_.displaced_campaign = short_path(file);
  if (others.empty()) return {};
  std::vector<StoredCell> cells = store_.cells();
  std::erase_if(cells,
                [&](const StoredCell& cell) { return cell.fingerprint.empty() || !contains(others, cell.benchmark); });
  for (StoredCell& cell : cells) cell.command = store_.command(cell.fingerprint);
  return cells;
}

void Reconciler::refresh(Run& run, const Benchmark& benchmark, const Keys& placeholders, const Path& base) {
  if (run.readers_digest == benchmark.reader_config->digest || run.readers_digest.empty()) return;
  if (reread(store_, run, *benchmark.reader_config, placeholders, base)) {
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
    StoredRuns::OfCell stored = plan_.take_runs(group[i], variant, fingerprints[i], stored_runs);
    for (const std::string& id : stored.outdated) store_.set_outdated(id, true);
    if (stored.newly_out_of_date > 0) tally_.out_of_date[stored.reason] += stored.newly_out_of_date;

    const Builds::Build* build = plan_.builds().of(group[i]);
    const bool build_failed = build != nullptr && !build->failure.empty();
    const bool selected = plan_.selects(group[i]);
    if (selected && !options_.fresh) tally_.to_repeat.add(stored.to_repeat);
    tally_.has_new_cells |= selected && stored.current.empty() && stored.out_of_date == 0;
    const bool has_succeeded = std::ranges::any_of(stored.current, &Run::usable);
    std::vector<Run>& kept = runs.emplace_back();
    for (Run& run : stored.current) {
      if (std::exchange(run.state.outdated, false)) store_.set_outdated(run.id, false);
      refresh(run, benchmark, variant.reader_placeholders, variant.run.base);
      if (const std::optional<double> seconds = run.seconds_of(wall_time)) {
        tally_.seconds += *seconds;
        ++tally_.timed;
      }
      // Other runs may already settle the cell, so a failure among them must not vanish before it is repeated.
      const bool was_cut_off = lost_its_wrapper(run) && run.invocation != host_.invocation.id;
      run.state.to_repeat = selected && (options_.retry_failed || was_cut_off) && run.failed();
      const bool holds_no_place = !has_succeeded || (was_cut_off && run.round_id.empty());
      if (selected && options_.fresh) {
        store_.set_aside(run.id, host_.invocation.id);
      } else if ((selected && build_failed) || (run.state.to_repeat && holds_no_place)) {
        store_.replace(run.id);
      } else {
        kept.push_back(std::move(run));
      }
    }
    if (selected && build_failed) {
      store_.add(kept.emplace_back(
          host_.unstarted_run(benchmark.name, variant, status::build_error, build->failure, build->log)));
    }
  }
  if (benchmark.policy.is_paired()) store_single_rounds_as_paired(runs);
  entries_.push_back({&group, std::move(digests), std::move(runs)});
}

void Reconciler::store_single_rounds_as_paired(std::vector<std::vector<Run>>& runs) {
  for (const Round& round : pair_single_rounds(runs)) {
    store_.add(round);
    for (const Run& run : runs | std::views::join) {
      if (run.round_id == round.id) store_.update(run);
    }
  }
}

void Reconciler::schedule(PendingWork::Entry entry) {
  if (options_.picks_own_runs) {
    pending_.entries.push_back(std::move(entry));
    return;
  }
  GroupScheduler scheduler = plan_.scheduler(*entry.group, normaliser_);
  scheduler.resume(entry.runs);
  if (options_.fill) scheduler.only_fill();
  if (options_.play) scheduler.stop_by(options_.play);
  if (scheduler.contest() == nullptr && !scheduler.wants_more(0)) return;
  if (!options_.on_slurm) entry.runs.clear();
  pending_.schedules.push_back(std::move(scheduler));
  pending_.entries.push_back(std::move(entry));
}

/// Models are deleted to make room for the next ones, and their results must stay in the tables.
void Reconciler::keep_cells_of_absent_files(const StoredRuns& stored_runs) {
  const Campaign& campaign = plan_.campaign();
  std::vector<std::vector<Run>> kept;
  for (const StoredCell& cell : stored_runs.other_cells()) {
    std::vector<Run> runs = stored_runs.current_runs(cell.benchmark, cell.keys);
    if (runs.empty()) continue;
    const auto benchmark = std::ranges::find(campaign.benchmarks, runs.front().benchmark, &Benchmark::name);
    const Run& first = runs.front();
    if (benchmark == campaign.benchmarks.end() || !lost_only_its_file(*benchmark, first.cell, campaign.file_names)) {
      tally_.out_of_date["the campaign no longer has their cells"] += runs.size();
      for (const Run& run : runs) tally_.of_lost_cells.add(run);
    } else if (!revisions_.contains(
                   revision_identity(*benchmark, first.cell, store_.fingerprint_parts(first.fingerprint)))) {
      tally_.out_of_date["the revision changed"] += runs.size();
    } else if (loses_its_partners(*benchmark, first)) {
      for (const Run& run : runs) store_.replace(run.id);
      tally_.out_of_date["their file has left the disk, and what they were compared with is measured again"] +=
          runs.size();
    } else {
      drop_failures_if_asked(runs);
      if (!runs.empty()) kept.push_back(std::move(runs));
    }
  }
  std::ranges::sort(kept, {}, [](const std::vector<Run>& runs) { return runs.front().id; });
  for (std::vector<Run>& runs : kept) {
    const Run& first = runs.front();
    const Benchmark& benchmark = *std::ranges::find(campaign.benchmarks, first.benchmark, &Benchmark::name);
    store_.plan({first.benchmark, first.cell, first.fingerprint, store_.command(first.fingerprint),
                 static_cast<int>(runs.size())},
                {});
    for (Run& run : runs) refresh(run, benchmark, benchmark.variables.with(run.cell), benchmark.folder);
  }
}

/// A variant whose file is gone can join no new round, so it would keep the gate from ever deciding.
bool Reconciler::loses_its_partners(const Benchmark& benchmark, const Run& run) const {
  if (!options_.fresh || !run.state.paired || !plan_.selection().keeps_cell(run.benchmark, run.cell)) return false;
  const Keys shared = run.cell.without(benchmark.compare);
  return std::ranges::any_of(plan_.groups(), [&](const Group& group) {
    return &group.front().benchmark() == &benchmark && group.front().keys().without(benchmark.compare) == shared;
  });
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
  FinishedWork to_repeat = tally_.to_repeat;
  if (tally_.has_new_cells) to_repeat.add(tally_.of_lost_cells);
  if (const std::string advice = to_repeat.advice(); !advice.empty() && !options_.is_step) {
    progress.warn(advice + ", and stopping this run first loses nothing");
  }
  if (!tally_.displaced_campaign.empty()) {
    progress.warn(
        fmt::format("these results take the place of those of {} in {}, as a benchmark has the same name; to keep "
                    "both, give each its own folder",
                    tally_.displaced_campaign, short_path(store_.folder())));
  }
  if (!tally_.other_benchmarks.empty()) {
    progress.note(fmt::format("{} also holds {} of another campaign file, which stays in its reports and its gate",
                              short_path(store_.folder()), join_some(tally_.other_benchmarks, 3)));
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

PendingWork reconcile(Plan& plan, StoreWriter& store, const RunOptions& options, Host& host, Normaliser& normaliser,
                      Progress* progress) {
  Reconciler reconciler(plan, store, options, host, normaliser);
  PendingWork pending = reconciler.reconcile();
  if (progress != nullptr) reconciler.tell(*progress);
  return pending;
}

}  // namespace furlong
