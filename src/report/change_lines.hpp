#pragma once

// Comparisons as tables with one line for each: its name, the two values, the change and the verdict.

#include "report/wording.hpp"

namespace furlong {

/// What all the comparisons share stands in the caption. Those that were not paired get a verdict only if the gate went
/// by it. A terminal has little room, so there each key gets a column. It refers to the comparisons.
Grid comparison_grid(std::vector<const Comparison*> comparisons, bool gated = true, bool for_terminal = false);

/// Where a terminal is too narrow for one grid, each metric gets its own. `width` is 0 for no limit.
Document comparisons_document(const std::vector<const Comparison*>& comparisons, bool gated, size_t width);

/// The same for a table, with its failures and its mean. Absent unless one of its columns is the baseline.
std::optional<Grid> change_lines(const Table& table);

}  // namespace furlong
