#pragma once

#include "gate/accepted_changes.hpp"
#include "gate/gate.hpp"

namespace furlong {

/// Whether a variant failed or lacks a result, where its baseline succeeded.
std::optional<GateFailure> failure_of(const CellSummary& variant, const CellSummary& baseline,
                                      const Selection& selection, AcceptedChanges& accepted);

}  // namespace furlong
