#pragma once

#include "analysis/analysis.hpp"
#include "gate/coverage.hpp"
#include "model/selection.hpp"

namespace furlong {

// Each of these finds one kind of gap, and gives nothing if there is none.

using Cells = std::vector<const CellResult*>;

/// The benchmarks, cells, rows and metrics that the selection keeps from being judged.
std::optional<Gap> excluded_gap(const Analysis& analysis, const Selection& selection);
/// Selected metrics of these variants that nobody gave a direction, not even `neither`.
std::optional<Gap> direction_gap(const Cells& variants, const Selection& selection);
/// Selected rows of these variants that their baselines lack.
std::optional<Gap> new_rows_gap(const Cells& variants, const Selection& selection);
std::optional<Gap> retries_gap(const Cells& cells);
std::optional<Gap> kept_gap(const Cells& cells);
std::optional<Gap> imports_gap(const Cells& cells);

/// Memory and CPU time that are not judged, and that clearly rose or fell in these variants.
std::vector<Gap> unjudged_changes(const Cells& variants, const Selection& selection);

/// Whether it is a baseline as a whole. One that is named by a key of the output is only a part of a cell.
bool is_baseline_cell(const Analysis& analysis, const CellResult& cell);
/// Whether the selection keeps the cell and, if it has results, any of them.
bool is_selected(const CellResult& cell, const Selection& selection);

}  // namespace furlong
