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

std::vector<Round> pair_single_rounds(std::vector<std::vector<Run>>& runs) {
  std::map<std::string, std::vector<Run*>> shuffled;
  for (Run& run : runs | std::views::join) {
    if (!run.shuffle_id.empty() && run.round_id.empty() && run.status != status::lost)
      shuffled[run.shuffle_id].push_back(&run);
  }
  std::vector<Round> rounds;
  for (auto& [id, members] : shuffled) {
    if (members.size() < 2) continue;
    std::ranges::sort(members, {}, &Run::id);
    Round& round = rounds.emplace_back(Round{id, 0, {}});
    for (Run* run : members) {
      round.members.push_back(run->cell);
      run->round_id = id;
      run->state.paired = true;
    }
  }
  return rounds;
}

StoredRuns::StoredRuns(const Store* store) : store_(store) {
  if (store == nullptr) return;
  store->for_each_run(Runs::reusable, [&](Run& run) {
    if (!run.imported) runs_[cell_identity(run.benchmark, run.cell)].push_back(std::move(run));
  });
}

StoredRuns::OfCell StoredRuns::take(const std::string& benchmark, const Keys& cell, const Fingerprint& fingerprint,
                                    const Objection& objection) {
  OfCell result;
  auto entry = runs_.empty() ? decltype(runs_)::node_type() : runs_.extract(cell_identity(benchmark, cell));
  if (entry.empty()) return result;
  const std::string digest = fingerprint.digest();
  std::string older;
  std::map<std::string, FinishedWork> work;  // by fingerprint
  for (Run& run : entry.mapped()) {
    if (run.observation.files) result.last_watched = run.observation.files;
    const std::string why_not = run.fingerprint == digest ? objection(run) : "";
    if (run.fingerprint == digest && why_not.empty()) {
      result.current.push_back(std::move(run));
      continue;
    }
    if (!why_not.empty()) result.outdated.push_back(run.id);
    ++result.out_of_date;
    work[run.fingerprint].add(run);
    result.newly_out_of_date += run.state.current ? 1 : 0;
    if (run.state.current || result.newly_out_of_date == 0) {
      older = run.fingerprint;
      result.reason = why_not;
    }
  }
  if (older.empty()) return result;
  const Fingerprint stored{older == digest ? fingerprint.parts : store_->fingerprint_parts(older)};
  if (older != digest) result.reason = fingerprint.difference_from(stored.parts);
  if (result.current.empty() && fingerprint.why_not_keep(stored).empty()) result.to_repeat = work[older];
  return result;
}

std::optional<Fingerprint> StoredRuns::current_fingerprint(const Cell& cell) const {
  const auto found = runs_.find(cell_identity(cell.benchmark().name, cell.keys()));
  if (found == runs_.end()) return std::nullopt;
  const auto run = std::ranges::find(found->second, true, &Run::is_current);
  return run != found->second.end() ? std::optional(Fingerprint{store_->fingerprint_parts(run->fingerprint)})
                                    : std::nullopt;
}

std::optional<Fingerprint> StoredRuns::last_fingerprint(const Cell& cell,
                                                        const std::function<bool(const Fingerprint&)>& wanted) const {
  const auto found = runs_.find(cell_identity(cell.benchmark().name, cell.keys()));
  if (found == runs_.end()) return std::nullopt;
  for (const Run& run : found->second | std::views::reverse) {
    if (run.never_started()) continue;
    if (Fingerprint stored{store_->fingerprint_parts(run.fingerprint)}; wanted(stored)) return stored;
  }
  return std::nullopt;
}

}  // namespace furlong
