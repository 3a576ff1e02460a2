#pragma once

#include "analysis/analysis.hpp"
#include "gate/remark.hpp"
#include "model/selection.hpp"

namespace furlong {

// Each of these finds one kind of gap, and gives nothing if there is none.

using Cells = std::vector<const CellSummary*>;

/// The benchmarks, cells, rows and metrics that the selection keeps from being judged.
Remarks excluded_gap(const Analysis& analysis, const Selection& selection);
/// Selected metrics of these variants that nobody gave a direction, not even `neither`.
Remarks direction_gaps(const Cells& variants, const Selection& selection);
/// Selected rows of these variants that their baselines lack.
Remarks new_rows_gap(const Cells& variants, const Selection& selection);
/// Where a variant's baseline is there, and gives nothing to compare with, unless the variant is new.
Remarks baseline_gaps(const Analysis& analysis, const Selection& selection, const Cells& new_cells);
/// Metrics of furlong's own that are asked for, and that over a tenth of a cell's runs lack.
Remarks unmeasured_gaps(const Cells& cells, const Selection& selection);
/// Metrics that the measure keeps from being judged, and those of `asked` that get no verdict for any reason.
Remarks unjudged_metric_gaps(const Analysis& analysis, const Selection& selection, const Strings& asked);
Remarks retries_gap(const Cells& cells);
Remarks kept_gap(const Cells& cells);
Remarks imports_gap(const Cells& cells);

/// Memory and CPU time that are not judged, and that clearly rose or fell in these variants.
Remarks resource_gaps(const Cells& variants, const Selection& selection);

/// The selected variants that have a baseline, each followed by it the first time.
Cells compared_cells(const Analysis& analysis, const Selection& selection);
/// Whether the selection keeps the cell and, if it has results, any of them.
bool is_selected(const CellSummary& cell, const Selection& selection);

}  // namespace furlong
