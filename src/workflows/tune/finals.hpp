#pragma once

// The best trial is partly the luckiest, so what a search reports comes from runs that had no part in choosing it.

#include "workflows/tune/trial_cells.hpp"

namespace furlong {

/// The best three trials, and the baseline if that works.
std::vector<size_t> choose_finalists(const TrialCells& cells, std::optional<size_t> baseline);

/// Names the best, by the final rounds that there are, and compares it with the baseline and the runner-up.
void judge_finals(const TrialCells& cells, const std::vector<size_t>& finalists, const FinalRounds& rounds,
                  std::optional<size_t> baseline, Tuning& result);

}  // namespace furlong
