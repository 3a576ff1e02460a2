#pragma once

#include "analysis/summaries.hpp"

namespace furlong {

/// Memory and CPU time are measured in every run, and judged only if the campaign names them. This look at two cells'
/// runs stands apart from the contests, so it never raises the level of evidence for a verdict.
std::vector<ResourceChange> resource_changes(const std::vector<const Run*>& baseline,
                                             const std::vector<const Run*>& variant);

}  // namespace furlong
