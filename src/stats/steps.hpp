#pragma once

#include <span>
#include <vector>

namespace furlong {

struct SuspectedStep {
  size_t index = 0;   ///< Of the first changed point.
  double before = 0;  ///< The medians on its two sides.
  double after = 0;
};

/// Finds lasting changes of level that are at least `least` large. docs/history.md has the method.
std::vector<SuspectedStep> find_steps(std::span<const double> levels, double least);

}  // namespace furlong
