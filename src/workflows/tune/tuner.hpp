#pragma once

#include "runner/pending_work.hpp"
#include "workflows/tune/tuning.hpp"

namespace furlong {

struct TuneRequest {
  static constexpr size_t most_trials = 1000;

  Strings axes;
  bool finds_largest = false;  ///< Of its one axis, in place of the best.
  std::string metric{};
  std::vector<Limit> limits{};
  Keys baseline{};    ///< In place of the benchmark's.
  size_t trials = 0;  ///< For each group, with the cells that had run before.
  size_t final_rounds = 7;
  uint64_t seed = 1;
};

/// Searches each group of the other axes. The runs are ordinary ones of the campaign, so it takes those that are stored
/// and goes on from them.
std::vector<Tuning> tune(const TuneRequest& request, Plan& plan, StoreWriter& store, const RunOptions& options,
                         Progress& progress);

}  // namespace furlong
