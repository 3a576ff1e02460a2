#pragma once

#include <unordered_set>

#include "model/normaliser.hpp"
#include "model/selection.hpp"
#include "store/run_reader.hpp"

namespace furlong {

/// Which runs to load.
enum class Runs : std::uint8_t {
  current,   ///< What reports show, with units and keys made alike across runs.
  all,       ///< Also the out-of-date, interrupted and retried ones.
  reusable,  ///< Those that are current or would be if a change were undone, exactly as stored.
  stored,    ///< Every one, exactly as stored.
};

struct CellDuration {
  std::string benchmark;
  Keys cell;
  double seconds = 0;
  bool is_of_failures = false;  ///< It never worked.
};

/// A results folder, for reading. It never waits for a run, and sees the folder as it was when it was opened.
class Store : Immovable {
 public:
  static bool exists(const Path& folder);
  explicit Store(const Path& folder);

  [[nodiscard]] const Path& folder() const { return folder_; }

  /// The current ones. They must not outlive the store.
  [[nodiscard]] Results results() const;
  /// One at a time, for results of any size. They come oldest first, except that `current` and `all` give a single
  /// round in the order of the plan.
  void for_each_run(Runs which, const std::function<void(Run&)>& visit) const;
  /// For many looks at single cells. It must not outlive the store.
  [[nodiscard]] RunReader run_reader() const { return RunReader(database_); }
  /// With the keys and units that the current runs have settled.
  [[nodiscard]] Normaliser normaliser() const;
  [[nodiscard]] std::vector<BenchmarkInfo> definitions() const;
  /// Oldest first.
  [[nodiscard]] std::vector<Invocation> invocations() const;
  /// Those in the plan, and the imported ones. They come without their commands.
  [[nodiscard]] std::vector<StoredCell> cells() const;
  /// Those of the plan that have a current failed run.
  [[nodiscard]] std::vector<StoredCell> failed_cells() const;
  enum class WhichRuns : std::uint8_t {
    any,
    measured,  ///< furlong made them, and they are current or could be again.
  };
  /// Visits each cell that has such a run, in the plan or not.
  void for_each_cell_with(WhichRuns runs, const std::function<void(StoredCell)>& visit) const;
  [[nodiscard]] std::unordered_set<std::string> ids_of_current_runs() const;
  /// The statuses or the marks that the current runs of each cell have.
  [[nodiscard]] Selection::OfRuns values_of_runs(const std::string& key) const;
  /// Of each cell that ever ran, current or not: how long a run took when it was last measured.
  [[nodiscard]] std::vector<CellDuration> durations() const;
  void for_each_round(const std::function<void(Round&)>& visit) const;
  [[nodiscard]] std::map<std::string, Keys> machines() const;
  /// Of all cells and all measurements, current or not.
  [[nodiscard]] Strings axes() const;
  [[nodiscard]] Strings output_keys() const;
  [[nodiscard]] std::map<std::string, std::map<std::string, std::string>> file_names() const;
  /// The parts that a fingerprint was made of.
  [[nodiscard]] Keys fingerprint_parts(const std::string& fingerprint) const;
  [[nodiscard]] std::string command(const std::string& fingerprint) const;
  [[nodiscard]] Node setting(const std::string& name) const;
  [[nodiscard]] bool has_run(const std::string& id) const;
  [[nodiscard]] std::optional<Keys> cell_of_run(const std::string& id) const;

 protected:
  Store(const Path& folder, Database::Access access);
  void fit_cache(int64_t most_kib = 64'000) const;
  /// Tells the redaction what was private to those who wrote here.
  void recall_private_texts() const;

  Path folder_;
  Database database_;

 private:
  void for_each_set(const Results::SetOf& set_of, const Results::Visit& visit) const;
  /// By the row of their cell.
  [[nodiscard]] std::map<int64_t, std::vector<RetriedRuns>> retried_runs() const;
  /// With the facts that the current runs made keys, and no unit settled.
  [[nodiscard]] Normaliser normaliser_of_keys() const;
};

/// Null for a folder without results.
std::unique_ptr<Store> store_if_any(const Path& folder);
/// With the statuses and marks that the cells have now. Null for a folder without results.
Selection with_statuses(Selection selection, const Store* store);
/// What runs know a machine by.
std::string machine_digest(const Keys& facts);

}  // namespace furlong
