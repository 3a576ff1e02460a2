#pragma once

#include "gate/gate.hpp"
#include "planner/plan.hpp"

namespace furlong {

/// Runs both sides again under a profiler, with their hooks. The plan's builds must have run. No run is stored.
Explanation explain_comparison(Plan& plan, const Comparison& comparison, Progress& progress);

/// For the worst of the selected regressions.
Explanations explain_regressions(Plan& plan, const Analysis& analysis, Progress& progress);

}  // namespace furlong
