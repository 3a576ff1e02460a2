#include "planner/current_runs.hpp"

#include "extract/extract.hpp"

namespace furlong {

void FinishedWork::add(const Run& run) {
  seconds += run.seconds_spent.value_or(0);
  adopted_logs += run.adopted_from.empty() ? 0 : 1;
}

void FinishedWork::add(const FinishedWork& other) {
  seconds += other.seconds;
  adopted_logs += other.adopted_logs;
}

std::string FinishedWork::advice() const {
  constexpr double a_few_minutes = 180;
  Strings parts;
  if (seconds > a_few_minutes) parts.push_back(format_duration(seconds) + " of finished work");
  if (adopted_logs > 0) parts.push_back("the work of " + counted(adopted_logs, "adopted log"));
  if (parts.empty()) return {};
  return fmt::format("this repeats {}; if the change cannot move the results, 'furlong keep' declares them current",
                     join(parts, " and "));
}

CurrentRuns::CurrentRuns(Plan& plan, const Store* store) : plan_(plan), store_(store) {
  if (store == nullptr) return;
  reader_.emplace(store->run_reader());
  current_ = store->ids_of_current_runs();
  plan.start_file_check(reader_->written_files());
}

void CurrentRuns::for_each(const std::string& benchmark, const Keys& cell, const RunReader::Filter& is_measured,
                           const RunReader::Visit& visit) const {
  if (!reader_) return;
  reader_->for_each_reusable(benchmark, cell, is_measured, [&](Run& run) {
    run.state.current = current_.contains(run.id);
    visit(run);
  });
}

/// If the build was skipped or cleaned, the fingerprint of the last runs stands, since only a build could give another.
std::optional<Fingerprint> CurrentRuns::as_last_built(const Cell& cell, const Builds::Build& build,
                                                      const Fingerprint& own) const {
  if (!build.failure.empty() || (build.wanted && !build.is_gone())) return std::nullopt;
  const std::vector<Run> runs = current_runs(cell.benchmark().name, cell.keys());
  if (runs.empty()) return std::nullopt;
  const std::optional<Fingerprint> last = Fingerprint{store_->fingerprint_parts(runs.front().fingerprint)};
  const bool failure_stands = last->has(Part::build_outcome) && !build.wanted;
  const bool was_cleaned = !last->has(Part::build_outcome) && build.is_gone();
  if (!failure_stands && !was_cleaned) return std::nullopt;
  return own.before_build().is_part_of(last->before_build()) ? last : std::nullopt;
}

Fingerprint CurrentRuns::of_stored_runs(const Cell& cell, const Fingerprint& own) const {
  const auto is_of_revision = [&](const Fingerprint& stored) {
    return stored.get(Part::revision) == cell.revision()->content;
  };
  const bool has_script = own.has(Part::script);  // so it lies outside the checkout, which is not there
  const Fingerprint settings = own.of_settings(has_script);
  const auto is_alike = [&](const Fingerprint& stored) {
    return is_of_revision(stored) && stored.of_settings(has_script).parts == settings.parts;
  };
  if (std::optional<Fingerprint> alike = last_fingerprint(cell, is_alike)) return std::move(*alike);
  const std::optional<Fingerprint> last = last_fingerprint(cell, is_of_revision);
  if (last) {
    fail(
        "since the stored runs of {} were made, {}, so they cannot be compared with new ones; measure it again, "
        "without skipping it",
        cell.keys().get(revision_axis), settings.difference_from(last->of_settings(has_script).parts));
  }
  return own;
}

Fingerprint CurrentRuns::required_of(const Cell& cell, const Fingerprint& own) {
  if (cell.revision() != nullptr && cell.revision()->stored_runs_only) return of_stored_runs(cell, own);
  const Builds::Build* build = plan_.builds().of(cell);
  std::optional<Fingerprint> stored = build != nullptr ? as_last_built(cell, *build, own) : std::nullopt;
  if (!stored && !own.is_whole)
    stored = last_fingerprint(cell, [&](const Fingerprint& last) { return own.is_part_of(last); });
  return stored.value_or(own);
}

std::string CurrentRuns::objection_to(const Run& run, const Cell& cell, const Surroundings& surroundings) {
  const Command& command = *surroundings.command;
  const Builds::Build* build = plan_.builds().of(cell);
  if (run.logs.cut && !cell.benchmark().reader_config->readers.empty())
    return "their output was cut short, and now has a reader";
  if (needs_lost_logs(store_->folder(), run, *cell.benchmark().reader_config)) return lost_logs;
  const bool is_wrapped = command.is_wrapped();
  const bool cannot_be_looked_at =
      (build != nullptr && (!build->wanted || build->is_gone())) ||
      (cell.revision() != nullptr && cell.revision()->stored_runs_only) ||
      (is_wrapped && (!plan_.selects(cell) || !plan_.probes().of(command).failure.empty()));
  if (cannot_be_looked_at) return run.state.outdated != 0 ? "a file that they used changed" : "";
  const Strings changed = shown_names(plan_.file_check().changes(run.observation, run.host, surroundings));
  return changed.empty() ? "" : join_some(changed, 3) + " changed";
}

CurrentRuns::OfCell CurrentRuns::take(const Cell& cell, const GroupPlan& group, const Variant& variant,
                                      const Fingerprint& fingerprint) {
  OfCell result;
  if (store_ == nullptr) return result;
  taken_.insert(cell_identity(cell.benchmark().name, variant.cell));
  const std::string& digest = variant.fingerprint;
  std::optional<Surroundings> surroundings;
  std::pair<Observation, std::string> of_older;
  std::string older;
  std::map<std::string, FinishedWork> work;  // by fingerprint
  std::string why_not;
  const auto is_current = [&](const Run& run) {
    if (!surroundings) surroundings = surroundings_of(group, variant);
    why_not = run.fingerprint == digest ? objection_to(run, cell, *surroundings) : "";
    return run.fingerprint == digest && why_not.empty();
  };
  for_each(cell.benchmark().name, variant.cell, is_current, [&](Run& run) {
    if (run.observation.files) result.last_seen = run.observation;
    if (run.fingerprint == digest && why_not.empty()) {
      result.current.push_back(std::move(run));
      return;
    }
    if (!why_not.empty()) result.outdated.push_back(run.id);
    ++result.out_of_date;
    work[run.fingerprint].add(run);
    result.newly_out_of_date += run.state.current ? 1 : 0;
    if (run.state.current || result.newly_out_of_date == 0) {
      older = run.fingerprint;
      of_older = {run.observation, run.host};
      result.reason = why_not;
    }
  });
  if (older.empty()) return result;
  const Fingerprint stored{older == digest ? fingerprint.parts : store_->fingerprint_parts(older)};
  if (older != digest) result.reason = fingerprint.difference_from(stored.parts);
  if (older != digest && fingerprint.differs_only_in_files_from(stored)) {
    const Strings files =
        shown_names(plan_.file_check().changes(of_older.first, of_older.second, {.ignored = variant.ignored}));
    if (!files.empty()) result.reason += " (" + join_some(files, 3) + ')';
  }
  if (result.current.empty() && fingerprint.why_not_keep(stored).empty()) result.to_repeat = work[older];
  return result;
}

std::vector<Run> CurrentRuns::current_runs(const std::string& benchmark, const Keys& cell) const {
  std::vector<Run> runs;
  const auto is_current = [&](const Run& run) { return current_.contains(run.id); };
  for_each(benchmark, cell, is_current, [&](Run& run) {
    if (run.is_current()) runs.push_back(std::move(run));
  });
  return runs;
}

std::optional<Fingerprint> CurrentRuns::last_fingerprint(const Cell& cell,
                                                         const std::function<bool(const Fingerprint&)>& wanted) const {
  Strings digests;
  const auto never = [](const Run& /*run*/) { return false; };
  for_each(cell.benchmark().name, cell.keys(), never, [&](const Run& run) {
    if (!run.never_started() && (digests.empty() || digests.back() != run.fingerprint))
      digests.push_back(run.fingerprint);
  });
  for (const std::string& digest : digests | std::views::reverse) {
    if (Fingerprint stored{store_->fingerprint_parts(digest)}; wanted(stored)) return stored;
  }
  return std::nullopt;
}

std::vector<StoredCell> CurrentRuns::other_cells() const {
  std::vector<StoredCell> cells;
  if (store_ == nullptr) return cells;
  store_->for_each_cell_with(Store::WhichRuns::measured, [&](StoredCell cell) {
    if (!taken_.contains(cell_identity(cell.benchmark, cell.keys))) cells.push_back(std::move(cell));
  });
  return cells;
}

}  // namespace furlong
