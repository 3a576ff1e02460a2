#pragma once

#include "executor/group_scheduler.hpp"
#include "stats/additive_fit.hpp"
#include "store/store.hpp"

namespace furlong {

/// How long the runs that are still to be made will take, one after the other.
struct TimeLeft {
  std::optional<double> seconds;  ///< Absent if nothing is left, or no run gives a hint.
  size_t estimated_cells = 0;     ///< They never ran, so their time is that of similar cells.
  size_t unknown_cells = 0;       ///< No cell of their benchmark has run, so their time is not counted.
  bool is_least = false;          ///< Under `rounds: auto`, more rounds may follow.
};

/// Adds up how long the runs that are still to be made will take, going by the stored ones.
class Durations {
 public:
  /// Null for a folder without results.
  explicit Durations(const Store* store) : store_(store) {}

  /// Adds what the group has left.
  void add(const GroupScheduler& group, size_t comparisons);
  [[nodiscard]] const TimeLeft& total() const { return total_; }

 private:
  /// Each value of an axis makes a run longer or shorter by a factor of its own.
  struct Model {
    Strings axes;
    std::vector<std::unordered_map<std::string, size_t>> levels;  ///< Of each axis, by value.
    AdditiveFit fit;
  };

  void load();
  static Model model_of(const std::vector<const CellDuration*>& cells);
  [[nodiscard]] std::optional<double> of_similar_cells(const std::string& benchmark, const Keys& cell) const;

  const Store* store_;  ///< Null once it has been read.
  std::unordered_map<std::string, CellDuration> stored_;
  std::map<std::string, Model> models_;
  TimeLeft total_;
};

}  // namespace furlong
