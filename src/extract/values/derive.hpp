#pragma once

#include "model/metric.hpp"
#include "model/run.hpp"

namespace furlong {

/// Adds the zeros of `zero_beside`, and then the metrics that have `of` or `formula`.
/// Returns why one that the user named cannot be made, or nothing.
std::string derive_metrics(const Metrics& metrics, const Keys& cell, std::vector<Measurement>& measurements);

/// Refuses a formula that cannot be parsed.
void check_formula(const Metric& metric);
std::string rename_in_formula(const std::string& formula, const Keys& rename);

}  // namespace furlong
