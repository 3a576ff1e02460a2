// The checks that `judge_gate` is made of. Each has a file of its own.

#pragma once

#include "gate/accepted_changes.hpp"
#include "gate/gaps.hpp"
#include "gate/gate.hpp"
#include "provenance/differences.hpp"

namespace furlong {

/// Whether a variant failed, failed more often than its baseline, or lacks one of its results.
std::optional<GateFailure> failure_of(const CellSummary& variant, const CellSummary& baseline,
                                      const Selection& selection, AcceptedChanges& accepted);

/// What came of the `max` and `min` of the selected metrics. Baselines are left out, so that a mend can pass.
struct LimitFindings {
  size_t kept = 0;
  std::vector<GateFailure> failures;
  Remarks unsettled;
  Cells cells;  ///< Those that have a limit.
};

LimitFindings check_limits(const Analysis& analysis, const Selection& selection);

/// Sets the gate's counts of variants, and returns its gaps among the cells: every variant is judged, or left out by
/// the selection, or in a gap. `limited` were judged by a limit, and `passed_over` are in a gap already.
Remarks cover_cells(Gate& gate, const Analysis& analysis, const Selection& selection, const Cells& limited,
                    const Cells& passed_over);

/// Whether something that the selected runs depend on has changed since.
Remarks out_of_date_gap(const Store& store, const Analysis& analysis, const Selection& selection, bool just_measured);

/// The cells that have a revision, with how the revisions of their campaign differ.
std::vector<std::pair<Differences, Cells>> by_campaign_of_revisions(const Store& store, const Cells& cells);

/// Where revisions that are compared did not each run their own code.
struct CodeGaps {
  Remarks remarks;
  Cells variants;  ///< Those that the remarks concern.
};

/// What git does not track, and revisions that never worked have looked for.
Remarks lacking_in_checkouts(const Store& store, const Analysis& analysis);

// The next two are for the cells of one campaign.

CodeGaps code_gaps(const Store& store, const Differences& differences, const Cells& cells);

/// What a change does to its benchmarks themselves. Adds to the gate's new cells, so it needs its comparisons.
Remarks benchmark_gaps(Gate& gate, const Differences& differences, const Cells& cells);

inline std::string label_without_revision(const CellSummary& cell) {
  return cell_label(cell.benchmark(), cell.axes.without({cell.definition->axis_of_revisions}));
}

/// All that the current runs of a cell used. What any of them wrote counts as written.
WatchedFiles files_of(const CellSummary& cell);

}  // namespace furlong
