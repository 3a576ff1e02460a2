#pragma once

#include "workflows/explain/explainer.hpp"

namespace furlong {

/// Gives the gate an explanation for each of its changes, of which it profiles the first few.
void explain_changes(Plan& plan, Gate& gate, const Budget& budget, Progress& progress);

/// The campaign's file does not know the revisions that `diff` or `bisect` gave it.
void refuse_results_of_revisions(const Plan& plan, const Analysis& analysis);

}  // namespace furlong
