#pragma once

// The steps that `find_changes` is made of. Each has a file of its own.

#include "workflows/history/course.hpp"

namespace furlong {

using Findings = std::vector<Finding>;

/// What the proofs have shown, whether or not the points still suggest it.
Findings proven_changes(const Course& course, const Proofs& proofs);

/// The changes between two neighbouring points that the proven ones do not explain.
Findings suspected_jumps(const Course& course, const Findings& proven);

/// The drift within a stretch that has no step.
Findings find_creep(const Course& course, Stretch stretch, const Proofs& proofs);

/// Marks the regressions after which the level came back, and those for which that is worth measuring. The findings
/// must be in order.
void mark_fixed(const Course& course, const Proofs& proofs, Findings& findings);

}  // namespace furlong
