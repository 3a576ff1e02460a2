#pragma once

#include "model/results.hpp"

namespace furlong {

/// Fails every run of a cell whose answer is wrong: by `verify`, or by its output under `same-output`. That can change
/// with the other cells of its group, so it is never stored.
void fail_wrong_answers(const std::vector<CellRuns*>& group, const Results& results);

/// Where a variant's output first differs from its baseline's, if the baseline prints the same each time. Empty if it
/// does not differ, or if that cannot be told.
std::string change_of_output(const CellRuns& baseline, const CellRuns& variant, const Path& results);

}  // namespace furlong
