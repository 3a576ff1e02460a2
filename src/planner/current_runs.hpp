#pragma once

#include "planner/plan.hpp"

namespace furlong {

/// Runs that are out of date, and that `furlong keep` could save from being made again.
struct FinishedWork {
  double seconds = 0;
  size_t adopted_logs = 0;  ///< How long they took is not known.

  void add(const Run& run);
  void add(const FinishedWork& other);
  /// Empty unless it is worth the user's thought.
  [[nodiscard]] std::string advice() const;
};

/// Decides which stored runs are current; the store only remembers the last decision. It reads them cell by cell, so
/// those that are out of date take no memory.
class CurrentRuns {
 public:
  /// Null for a folder without results.
  CurrentRuns(Plan& plan, const Store* store);

  struct OfCell {
    std::vector<Run> current;
    size_t out_of_date = 0;
    size_t newly_out_of_date = 0;  ///< Those that the last plan still used.
    std::string reason;
    FinishedWork to_repeat;  ///< If no run is current: the last ones that were.
    Strings outdated;        ///< The ids of those that have the fingerprint, and are out of date all the same.
    Observation last_seen;   ///< Of its last run, current or not.
  };
  /// What a cell's runs must have been made with. It is that of its stored runs where its own cannot be taken.
  Fingerprint required_of(const Cell& cell, const Fingerprint& own);
  /// Hands over the runs of a cell.
  OfCell take(const Cell& cell, const GroupPlan& group, const Variant& variant, const Fingerprint& fingerprint);
  /// Counts a cell as taken, and reads nothing.
  void pass_over(const StoredCell& cell) { taken_.insert(cell_identity(cell.benchmark, cell.keys)); }
  /// The cells that have runs, and that nobody took.
  [[nodiscard]] std::vector<StoredCell> other_cells() const;
  /// Those that the last plan used.
  [[nodiscard]] std::vector<Run> current_runs(const std::string& benchmark, const Keys& cell) const;

  static inline const std::string lost_logs = "they are read otherwise, and their logs were deleted";

 private:
  /// Why a run that has the right fingerprint is out of date, or nothing.
  std::string objection_to(const Run& run, const Cell& cell, const Surroundings& surroundings);
  [[nodiscard]] std::optional<Fingerprint> as_last_built(const Cell& cell, const Builds::Build& build,
                                                         const Fingerprint& own) const;
  /// For a revision that is not to run: that of its last runs, if possible of those made with today's settings.
  [[nodiscard]] Fingerprint of_stored_runs(const Cell& cell, const Fingerprint& own) const;
  /// That of the cell's last run that started, among those whose fingerprints are `wanted`.
  [[nodiscard]] std::optional<Fingerprint> last_fingerprint(
      const Cell& cell, const std::function<bool(const Fingerprint&)>& wanted) const;
  void for_each(const std::string& benchmark, const Keys& cell, const RunReader::Filter& is_measured,
                const RunReader::Visit& visit) const;

  Plan& plan_;
  const Store* store_;
  mutable std::optional<RunReader> reader_;
  std::unordered_set<std::string> current_;  ///< Their ids, from before a new plan was stored.
  std::unordered_set<std::string> taken_;
};

}  // namespace furlong
