#pragma once

#include "gate/gaps.hpp"
#include "gate/gate.hpp"

namespace furlong {

/// Sets the gate's counts of variants, and returns its gaps among the cells: every variant is judged, or left out by
/// the selection, or in a gap. `limited` were judged by a limit, and `unpaired` have comparisons that were passed over.
Remarks cover_cells(Gate& gate, const Analysis& analysis, const Selection& selection, const Cells& limited,
                    const std::vector<const Comparison*>& unpaired);

}  // namespace furlong
