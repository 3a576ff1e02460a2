#pragma once

#include "model/pairing.hpp"
#include "model/results.hpp"
#include "store/database.hpp"

namespace furlong {

/// Makes runs of the database's rows, exactly as they were stored and oldest first.
class RunReader {
 public:
  using Visit = std::function<void(Run&)>;
  using Filter = std::function<bool(const Run&)>;

  explicit RunReader(const Database& database);

  /// `condition` is SQL about the view `run_states`.
  void for_each(std::string_view condition, const Visit& visit);
  void for_each_current(int64_t cell_row, const Visit& visit);
  /// Those of a cell that furlong made, and that are current or would be if a change were undone. A run comes without
  /// its measurements unless `is_measured` asks for them.
  void for_each_reusable(const std::string& benchmark, const Keys& cell, const Filter& is_measured, const Visit& visit);
  /// Among a cell's `wanted` results, the last one and those that measured the same thing: they had the same
  /// fingerprint and code, and were set aside together or not at all.
  std::vector<Run> last_generation(const std::string& benchmark, const Keys& cell, const Filter& wanted);

  /// The products and the state of all current runs.
  [[nodiscard]] WatchedFiles written_files() const;
  using VisitFiles = std::function<void(const std::string& invocation, int64_t cell, const WatchedFiles& files)>;
  /// Once for each set of files that runs of a revision's cell used in one invocation, current or not.
  void for_each_use_of_a_revision(const VisitFiles& visit) const;

 private:
  void read_rows(Query& rows, const Visit& visit, const Filter& is_measured = {});
  std::vector<Measurement> measurements_of(int64_t number);
  /// Few sets of keys are shared by many rows, so each is parsed once.
  const Keys& key_set(int64_t id);
  std::shared_ptr<const WatchedFiles> file_set(int64_t id);

  const Database& database_;
  RoundLedger rounds_;
  std::unordered_map<int64_t, Keys> key_sets_;
  std::unordered_map<int64_t, std::shared_ptr<const WatchedFiles>> file_sets_;
};

}  // namespace furlong
