#pragma once

#include "analysis/analysis.hpp"

namespace furlong {

// Each warning says what was seen and what to do.

/// Unlike machines, and machines that were busy, swapping or saving power.
Strings machine_warnings(const Results& results, const std::vector<const CellResult*>& cells);

/// Numbers that had to be kept apart.
Strings reading_warnings(const std::vector<const CellResult*>& cells);

/// What reading the output of runs that count left in doubt.
Strings output_warnings(const std::vector<const CellResult*>& cells);

/// For a judgement whose means tell another story; otherwise empty.
std::string mean_warning(const std::string& label, const Judgement& judgement);

/// Empty unless some variant could have been compared with another baseline just as well.
std::string baseline_warning(const std::vector<const Comparison*>& comparisons);

/// For comparisons that are undecided with fewer rounds than a change needs.
std::string few_rounds_warning(size_t comparisons, size_t comparison_count);

/// Whether it could not have been called worse or better, whatever was measured.
bool has_too_few_rounds(const Judgement& judgement, size_t comparison_count);

/// "sort size=1024 wall_time: head against base"
std::string comparison_label(const Comparison& comparison);

}  // namespace furlong
