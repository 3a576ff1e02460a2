#pragma once

#include "analysis/analysis.hpp"
#include "gate/remark.hpp"

namespace furlong {

/// Applies the `accept` of the benchmarks, and remembers what it let pass, since that is always shown.
class AcceptedChanges {
 public:
  /// Null unless one covers the size of this change.
  const AcceptRule* for_regression(const Comparison& comparison);
  /// Whether the variant may lack this result of its baseline.
  bool allows_missing(const CellSummary& variant, const Sample& of_baseline);
  /// What was accepted, and the acceptances that nothing needed.
  [[nodiscard]] Remarks gaps(const Results& results) const;

 private:
  Remarks gaps_;
  std::set<std::string> used_;
};

}  // namespace furlong
