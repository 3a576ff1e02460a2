#pragma once

#include "gate/remark.hpp"
#include "workflows/history/history_job.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {

/// Measures each suspect again between two commits, bisects those that hold, and stores each proof as it is made. A
/// proof can bring another suspect to light, so it goes on until there is none or the budget is spent.
/// Returns what there is to say of the suspects that are left.
Remarks prove_suspects(HistoryJob& job, History& history);

}  // namespace furlong
