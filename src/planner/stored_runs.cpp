#include "planner/stored_runs.hpp"

#include <ranges>

#include "base/numbers.hpp"

namespace furlong {

void FinishedWork::add(const Run& run) {
  seconds += run.seconds_spent.value_or(run.seconds_of(wall_time).value_or(0));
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

StoredRuns::StoredRuns(const Store* store) : store_(store) {
  if (store == nullptr) return;
  reader_.emplace(store->run_reader());
  current_ = store->ids_of_current_runs();
}

void StoredRuns::for_each(const std::string& benchmark, const Keys& cell, const RunReader::Filter& is_measured,
                          const RunReader::Visit& visit) const {
  if (!reader_) return;
  reader_->for_each_reusable(benchmark, cell, is_measured, [&](Run& run) {
    run.state.current = current_.contains(run.id);
    visit(run);
  });
}

StoredRuns::OfCell StoredRuns::take(const std::string& benchmark, const Keys& cell, const Fingerprint& fingerprint,
                                    const Objection& objection) {
  OfCell result;
  if (store_ == nullptr) return result;
  taken_.insert(cell_identity(benchmark, cell));
  const std::string digest = fingerprint.digest();
  std::string older;
  std::map<std::string, FinishedWork> work;  // by fingerprint
  std::string why_not;
  const auto is_measured = [&](const Run& run) {
    why_not = run.fingerprint == digest ? objection(run) : "";
    return (run.fingerprint == digest && why_not.empty()) || !run.seconds_spent;
  };
  for_each(benchmark, cell, is_measured, [&](Run& run) {
    if (run.observation.files) result.last_watched = run.observation.files;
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
      result.reason = why_not;
    }
  });
  if (older.empty()) return result;
  const Fingerprint stored{older == digest ? fingerprint.parts : store_->fingerprint_parts(older)};
  if (older != digest) result.reason = fingerprint.difference_from(stored.parts);
  if (result.current.empty() && fingerprint.why_not_keep(stored).empty()) result.to_repeat = work[older];
  return result;
}

std::vector<Run> StoredRuns::current_runs(const std::string& benchmark, const Keys& cell) const {
  std::vector<Run> runs;
  const auto is_current = [&](const Run& run) { return current_.contains(run.id); };
  for_each(benchmark, cell, is_current, [&](Run& run) {
    if (run.is_current()) runs.push_back(std::move(run));
  });
  return runs;
}

std::optional<Fingerprint> StoredRuns::current_fingerprint(const Cell& cell) const {
  const std::vector<Run> runs = current_runs(cell.benchmark().name, cell.keys());
  if (runs.empty()) return std::nullopt;
  return Fingerprint{store_->fingerprint_parts(runs.front().fingerprint)};
}

std::optional<Fingerprint> StoredRuns::last_fingerprint(const Cell& cell,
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

std::vector<StoredCell> StoredRuns::other_cells() const {
  std::vector<StoredCell> cells;
  if (store_ == nullptr) return cells;
  store_->for_each_measured_cell([&](StoredCell cell) {
    if (!taken_.contains(cell_identity(cell.benchmark, cell.keys))) cells.push_back(std::move(cell));
  });
  return cells;
}

}  // namespace furlong
