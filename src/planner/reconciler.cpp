#include "planner/reconciler.hpp"

#include "extract/extract.hpp"

namespace furlong {
namespace {

std::string revision_identity(const Benchmark& benchmark, const Keys& cell, const Keys& fingerprint_parts) {
  const auto axis = std::ranges::find_if(benchmark.axes, &Axis::holds_revisions);
  return axis == benchmark.axes.end() ? ""
                                      : Fingerprint{fingerprint_parts}.get(Part::revision) + ' ' + cell.get(axis->name);
}

/// They take half the time of a large plan. Without results they serve only to find the files that are missing.
bool needs_fingerprints(const Benchmark& benchmark, const Store* store) {
  return store != nullptr || !benchmark.depends.empty() || !benchmark.settings.input.empty();
}

}  // namespace

Reconciler::Reconciler(Plan& plan, const Store* store, Repeats repeats, std::string invocation)
    : plan_(plan),
      store_(store),
      repeats_(repeats),
      invocation_(std::move(invocation)),
      current_(plan, store),
      others_(plan.campaign(), store) {
  if (!others_.namesakes.empty()) {
    const auto& [name, file] = *others_.namesakes.begin();
    fail(
        "{} holds the benchmark '{}' of {}, whose results these would hide; name another folder with -o, or rename the "
        "benchmark",
        short_path(plan.results()), name, short_path(file));
  }
  for (StoredCell& cell : others_.benchmarks.empty() ? std::vector<StoredCell>{} : store->cells()) {
    if (cell.fingerprint.empty() || !contains(others_.benchmarks, cell.benchmark)) continue;
    cell.command = store->command(cell.fingerprint);
    current_.pass_over(of_others_.emplace_back(std::move(cell)));
  }
}

GroupState Reconciler::of_group(const Group& group) {
  const Benchmark& benchmark = group.front().benchmark();
  GroupState state{.plan = {},
                   .cells = std::vector<GroupState::OfCell>(group.size()),
                   .runs = std::vector<std::vector<Run>>(group.size())};
  if (!needs_fingerprints(benchmark, store_)) {
    state.plan = plan_.group_plan(group, Strings(group.size()));
    return state;
  }
  Plan::Resolved resolved = plan_.resolve(group, store_ != nullptr);
  state.plan = std::move(resolved.plan);
  for (size_t i = 0; i < group.size(); ++i) {
    state.cells[i].fingerprint = current_.required_of(group[i], resolved.fingerprints[i]);
    state.plan.variants[i].fingerprint = state.cells[i].fingerprint.digest();
    take_cell(group[i], i, state);
  }
  if (benchmark.policy.is_paired()) state.changes.rounds = pair_single_rounds(state.runs);
  for (const Run& run : state.runs | std::views::join) {
    if (std::ranges::count(state.changes.rounds, run.round_id, &Round::id) > 0) state.changes.updated.push_back(run);
  }
  return state;
}

void Reconciler::take_cell(const Cell& cell, size_t index, GroupState& state) {
  const Variant& variant = state.plan.variants[index];
  GroupState::OfCell& own = state.cells[index];
  RunChanges& changes = state.changes;
  const bool selected = plan_.selects(cell);
  if (cell.revision() != nullptr)
    revisions_.insert(revision_identity(cell.benchmark(), variant.cell, own.fingerprint.parts));
  if (selected && own.fingerprint.has(Part::build_outcome) && !plan_.builds().of(cell)->failure.empty())
    own.failed_build = plan_.builds().of(cell);

  CurrentRuns::OfCell stored = current_.take(cell, state.plan, variant, own.fingerprint);
  append(changes.outdated, stored.outdated);
  if (stored.newly_out_of_date > 0) news_.out_of_date[stored.reason] += stored.newly_out_of_date;
  if (selected && !repeats_.fresh) news_.to_repeat.add(stored.to_repeat);
  has_new_cells_ |= selected && stored.current.empty() && stored.out_of_date == 0;
  own.last_seen = stored.last_seen;
  for (Run& run : stored.current) {
    if (std::exchange(run.state.outdated, 0) != 0) changes.revived.push_back(run.id);
    refresh(run, cell.benchmark(), variant.reader_placeholders, variant.run.base, changes);
    if (run.failed() || own.status.empty()) own.status = run.status;
    if (!run.kept_despite.empty()) own.kept_despite = run.kept_despite;
  }
  own.reason = own.status == status::lost ? "its run was lost" : "its group needs more whole rounds";
  if (stored.current.empty()) own.reason = stored.reason;

  const bool has_succeeded = std::ranges::any_of(stored.current, &Run::usable);
  for (Run& run : stored.current) {
    const bool was_cut_off = run.ending.lost_its_wrapper && run.invocation != invocation_;
    if (was_cut_off) own.reason = "its wrapper failed";
    run.state.to_repeat = selected && (repeats_.retry_failed || was_cut_off) && run.failed();
    // Other runs may already settle the cell, so a failure among them must not vanish before it is repeated.
    const bool holds_no_place = !has_succeeded || (was_cut_off && run.round_id.empty());
    if (selected && repeats_.fresh) {
      changes.set_aside.push_back(run.id);
    } else if (own.failed_build != nullptr || (run.state.to_repeat && holds_no_place)) {
      changes.replaced.push_back(run.id);
    } else {
      state.runs[index].push_back(std::move(run));
    }
  }
}

void Reconciler::refresh(Run& run, const Benchmark& benchmark, const Keys& placeholders, const Path& base,
                         RunChanges& changes) {
  if (run.readers_digest == benchmark.reader_config->digest || run.readers_digest.empty()) return;
  const bool has_logs = reread(store_->folder(), run, *benchmark.reader_config, placeholders, base);
  ++(has_logs ? reread_ : without_logs_);
  if (has_logs) changes.updated.push_back(run);
}

OtherCells Reconciler::of_other_cells() {
  const Campaign& campaign = plan_.campaign();
  OtherCells others{of_others_, {}};
  std::map<std::string, StoredCell> without_files;  // by the id of their first runs, which sort by time
  size_t dropped_failures = 0;
  for (const StoredCell& cell : current_.other_cells()) {
    std::vector<Run> runs = current_.current_runs(cell.benchmark, cell.keys);
    if (runs.empty()) continue;
    const auto benchmark = std::ranges::find(campaign.benchmarks, cell.benchmark, &Benchmark::name);
    const std::string fingerprint = runs.front().fingerprint;
    if (benchmark == campaign.benchmarks.end() || !lost_only_its_file(*benchmark, cell.keys, campaign.file_names)) {
      news_.out_of_date["the campaign no longer has their cells"] += runs.size();
      for (const Run& run : runs) {
        if (has_new_cells_) news_.to_repeat.add(run);  // it may be what they are about to repeat
      }
    } else if (!revisions_.contains(revision_identity(*benchmark, cell.keys, store_->fingerprint_parts(fingerprint)))) {
      news_.out_of_date["the revision changed"] += runs.size();
    } else if (const Strings changed = changes_beside_its_file(runs); !changed.empty()) {
      news_.out_of_date[join_some(changed, 3) + " changed, and their own file has left the disk"] += runs.size();
    } else if (loses_its_partners(*benchmark, runs.front())) {
      for (const Run& run : runs) others.changes.replaced.push_back(run.id);
      news_.out_of_date["their file has left the disk, and what they were compared with is measured again"] +=
          runs.size();
    } else {
      // Models are deleted to make room for the next ones, and their results must stay in the tables. But without its
      // file a run cannot be made again, and its failure would stand for ever.
      const bool drops_failures =
          (repeats_.retry_failed || repeats_.fresh) && plan_.selection().keeps_cell(cell.benchmark, cell.keys);
      dropped_failures += std::erase_if(runs, [&](const Run& run) {
        if (drops_failures && run.failed()) others.changes.replaced.push_back(run.id);
        return drops_failures && run.failed();
      });
      if (runs.empty()) continue;
      for (Run& run : runs)
        refresh(run, *benchmark, benchmark->variables.with(run.cell), benchmark->folder, others.changes);
      without_files[runs.front().id] = {cell.benchmark, cell.keys, fingerprint, store_->command(fingerprint),
                                        static_cast<int>(runs.size())};
    }
  }
  for (const auto& [id, cell] : without_files) others.cells.push_back(cell);
  if (dropped_failures > 0)
    news_.notes.push_back(
        fmt::format("set aside {} whose file has left the disk", counted(dropped_failures, "failed run")));
  return others;
}

Strings Reconciler::changes_beside_its_file(const std::vector<Run>& runs) {
  const Run& run = runs.back();
  const Benchmark& benchmark = *std::ranges::find(plan_.campaign().benchmarks, run.benchmark, &Benchmark::name);
  const auto sibling =
      std::ranges::find(plan_.groups(), &benchmark, [](const Group& group) { return &group.front().benchmark(); });
  // Another cell shows how it would be run.
  const std::optional<GroupPlan> plan = sibling == plan_.groups().end() || benchmark.commands.run.is_wrapped()
                                            ? std::nullopt
                                            : std::optional(plan_.group_plan(*sibling, Strings(sibling->size())));
  Surroundings surroundings = plan ? surroundings_of(*plan, plan->variants.front()) : Surroundings{};
  surroundings.slot.clear();
  WatchedFiles changes = plan_.file_check().changes(run.observation, run.host, surroundings);
  std::erase_if(changes, [](const auto& change) {
    return change.second.kind == WatchedFile::Kind::absent || change.second.kind == WatchedFile::Kind::listing;
  });
  return shown_names(changes);
}

/// A variant whose file is gone can join no new round, so it would keep the gate from ever deciding.
bool Reconciler::loses_its_partners(const Benchmark& benchmark, const Run& run) const {
  if (!repeats_.fresh || !run.state.paired || !plan_.selection().keeps_cell(run.benchmark, run.cell)) return false;
  const Keys shared = run.cell.without(benchmark.compare);
  return std::ranges::any_of(plan_.groups(), [&](const Group& group) {
    return &group.front().benchmark() == &benchmark && group.front().keys().without(benchmark.compare) == shared;
  });
}

Reconciler::News Reconciler::news() const {
  News news = news_;
  Strings others;
  for (const StoredCell& cell : of_others_) add_once(others, cell.benchmark);
  if (!others.empty()) {
    news.notes.push_back(
        fmt::format("{} also holds {} of another campaign file, which stays in its reports and its gate",
                    short_path(plan_.results()), join_some(others, 3)));
  }
  if (reread_ > 0)
    news.notes.push_back(
        fmt::format("read the logs of {} again, with the new settings", counted(reread_, "stored run")));
  if (without_logs_ > 0) {
    news.notes.push_back(fmt::format(
        "the logs and the files of {} were deleted, so the numbers that were read from them stay as they are",
        counted(without_logs_, "stored run")));
  }
  return news;
}

}  // namespace furlong
