#pragma once

// `--best-of`: each variant at its own best value of some keys.

#include "analysis/analysis.hpp"
#include "model/selection.hpp"

namespace furlong {

/// Where a search measured a cell afresh, its trials count as older, since they may have been lucky.
Results with_final_rounds(Results results);

/// The selected results without those keys: of the cells that differ in them alone, only the best is left. The
/// analysis must hold all metrics.
Results best_of(const Analysis& analysis, const Strings& keys, const Selection& selection);

}  // namespace furlong
