#pragma once

// What a point takes from the analysis of its runs.

#include "analysis/analysis.hpp"
#include "workflows/history/history.hpp"

namespace furlong {

SeriesName series_of(const Sample& sample, const std::string& testbed);
/// The runs that a failing cell has left are no fair sample, so it has no value in a point.
bool is_followed(const Sample& sample, const Selection& selection);
Keys machine_of(const Results& results, const RunSummary& run);
std::string failure_text(const CellSummary& cell, const std::string& status, const std::string& evidence);
/// The cell must have a failed run.
std::string last_failure_text(const CellSummary& cell);

}  // namespace furlong
