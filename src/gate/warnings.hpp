#pragma once

#include "analysis/table.hpp"
#include "gate/gaps.hpp"

namespace furlong {

// The remarks that the gate and the reports both make. Each says what was seen and what to do, or is empty.

/// What the benchmarks say of themselves, such as which commits they compare.
Remarks remarks_on_origin(const Analysis& analysis);
Remarks remarks_on_machines(const Results& results, const Cells& cells);
/// The samples must have values.
Remarks remarks_on_heat(const std::vector<const Sample*>& samples, const Strings& variant_keys);
/// A baseline that the machine has slowed can hide a regression.
Remarks throttled_gap(const std::vector<const Comparison*>& comparisons);
Remarks remarks_on_units(const Cells& cells);
Remarks remarks_on_output(const Cells& cells);
Remarks remark_on_baselines(const std::vector<const Comparison*>& comparisons);
/// For comparisons that are undecided with fewer rounds than a change needs.
Remarks few_rounds_remark(size_t comparisons, size_t comparison_count);
/// For a judgement that has a `mean_ratio`.
Remark stalls_remark(const std::string& label, const Judgement& judgement);

/// Whether it could not have been called worse or better, whatever was measured.
bool has_too_few_rounds(const Judgement& judgement, size_t comparison_count);

/// Names the measure that is likely to settle an inconclusive comparison of this sample, in a sentence that starts with
/// a space. Empty if there is none.
std::string measure_advice(const Sample& sample);

/// How to read a report's numbers, and what was seen that makes them doubtful.
Remarks remarks_on(const Report& report);

/// The mend for rivals that these keys keep apart.
std::string way_to_meet(const Strings& parting_keys);

}  // namespace furlong
