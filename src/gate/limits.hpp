#pragma once

#include "gate/gaps.hpp"
#include "gate/gate.hpp"

namespace furlong {

/// What came of the `max` and `min` of the selected metrics. Baselines are left out, so that a mend can pass.
struct LimitFindings {
  size_t kept = 0;
  std::vector<GateFailure> failures;
  Remarks unsettled;
  Cells cells;  ///< Those that have a limit.
};

LimitFindings check_limits(const Analysis& analysis, const Selection& selection);

}  // namespace furlong
