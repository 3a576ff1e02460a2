#pragma once

#include "gate/gate.hpp"
#include "planner/plan.hpp"

namespace furlong {

/// Runs both sides again under a profiler, with their hooks, and starts no run once the budget is spent. The plan's
/// builds must have run. The analysis must have all metrics. No run is stored.
Explanation explain_comparison(Plan& plan, const Comparison& comparison, bool is_gain, const Budget& budget,
                               Progress& progress);

}  // namespace furlong
