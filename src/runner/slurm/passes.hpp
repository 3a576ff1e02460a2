#pragma once

#include "runner/carry_out.hpp"

namespace furlong {

/// Submits the groups that want more, and again after each pass, until none does.
Played play_on_slurm(const BuiltPlan& built, AppliedPlan applied);

}  // namespace furlong
