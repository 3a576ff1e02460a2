#pragma once

#include "planner/plan.hpp"

namespace furlong {

/// How the plan's revisions differ, and what that means for its benchmarks. They must have been built.
Differences differences_in(const Plan& plan, const Builds& builds);

}  // namespace furlong
