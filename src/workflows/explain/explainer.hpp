#pragma once

#include "gate/gate.hpp"
#include "planner/plan.hpp"

namespace furlong {

/// Runs both sides again under a profiler, with their hooks. The plan's builds must have run. The analysis must have
/// all metrics. No run is stored.
Explanation explain_comparison(Plan& plan, const Comparison& comparison, Progress& progress);

/// Gives the gate an explanation for each of its regressions, of which it profiles the worst.
void explain_regressions(Plan& plan, Gate& gate, Progress& progress);

/// The campaign's file does not know the revisions that `diff` or `bisect` gave it.
void refuse_results_of_revisions(const Plan& plan, const Analysis& analysis);

}  // namespace furlong
