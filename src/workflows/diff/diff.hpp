#pragma once

#include "gate/gate.hpp"
#include "planner/plan.hpp"
#include "workflows/diff/sides.hpp"

namespace furlong {

/// The last comparison must not pass for that of a change which has since been undone, so its cells leave the plan.
/// Its runs are kept, and so is all of other campaigns.
void retire_last_comparison(const Campaign& campaign, const Path& results);

/// The plan of a campaign whose revisions are the sides.
std::unique_ptr<Plan> plan_of_sides(Campaign campaign, const Sides& sides, Selection selection, const Path& results);

/// The gate's answer on the sides, once their plan has been carried out.
struct Diff {
  Diff(const Store& store, const Plan& plan, const Sides& sides, GateOptions options);

  /// Whether the gate passed nothing but untracked files, which made no difference. The last commit is then unjudged.
  [[nodiscard]] bool has_passed_no_change(const Plan& plan, const Sides& sides) const;
  /// Whether the gate is undecided because the base fails.
  [[nodiscard]] bool lacks_base() const;

  Analysis analysis;
  Gate gate;
};

}  // namespace furlong
