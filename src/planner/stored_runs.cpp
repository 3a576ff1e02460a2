#include "planner/stored_runs.hpp"

#include <ranges>

namespace furlong {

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
  for (Run& run : entry.mapped()) {
    if (run.observation.files) result.last_watched = run.observation.files;
    const std::string why_not = run.fingerprint == digest ? objection(run) : "";
    if (run.fingerprint == digest && why_not.empty()) {
      result.current.push_back(std::move(run));
      continue;
    }
    if (!why_not.empty()) result.outdated.push_back(run.id);
    ++result.out_of_date;
    result.newly_out_of_date += run.state.current ? 1 : 0;
    if (run.state.current || result.newly_out_of_date == 0) {
      older = run.fingerprint;
      result.reason = why_not;
    }
  }
  if (!older.empty() && older != digest) result.reason = fingerprint.difference_from(store_->fingerprint_parts(older));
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
    if (run.ending.status == status::build_error || run.ending.status == status::setup_error) continue;
    if (Fingerprint stored{store_->fingerprint_parts(run.fingerprint)}; wanted(stored)) return stored;
  }
  return std::nullopt;
}

}  // namespace furlong
