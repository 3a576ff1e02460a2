#pragma once

#include "model/run.hpp"

namespace furlong {

// Which runs were made side by side, so that what the machine did meanwhile is the same for all.

/// Tells the whole rounds from those that were broken off. Only the runs of a whole round are paired.
class RoundLedger {
 public:
  /// Counts runs that ended in one way, of a round with so many members.
  void add(const std::string& round_id, size_t members, const std::string& ending, size_t runs = 1);
  /// Once all runs are counted.
  [[nodiscard]] bool is_paired(const Run& run) const {
    return !run.round_id.empty() && !missing_.contains(run.round_id);
  }

 private:
  std::unordered_map<std::string, size_t> missing_;  ///< The runs that each round lacks, for those that lack any.
};

/// The runs of each variant of a group that were shuffled in a single round become a paired one, for when more rounds
/// are asked for. Returns the rounds that it made.
std::vector<Round> pair_single_rounds(std::vector<std::vector<Run>>& runs);

/// Equal for two lists of runs from the same shuffled rounds, single or paired. 0 if some run was in none.
size_t draw_of(const std::vector<const Run*>& runs);

}  // namespace furlong
