#pragma once

#include "analysis/analysis.hpp"

namespace furlong {

/// Names the measure that is likely to settle an inconclusive comparison of this sample, in a sentence that starts with
/// a space. Empty if there is none.
std::string measure_advice(const Sample& sample);

}  // namespace furlong
