#pragma once

#include "workflows/time/timings.hpp"

namespace furlong {

/// How `furlong time` was run, as far as that changes what it prints.
struct TimeView {
  std::string unit;          ///< As for `timing_grid`.
  bool judges_more = false;  ///< Than the wall time, so the usual report follows.
  bool ignores_exit_status = false;
};

/// The timings, and then their comparison, or the tables of what was read from the output.
Document time_document(const Results& results, const std::vector<Timing>& timings, const TimeView& view);

}  // namespace furlong
