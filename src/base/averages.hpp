#pragma once

#include <optional>
#include <span>
#include <vector>

namespace furlong {

// Plain descriptions of a list of numbers, which must not be empty.

double sum(std::span<const double> values);
double mean(std::span<const double> values);
double median(std::vector<double> values);
/// Interpolates linearly between the sorted values, of which the first is at 0 percent and the last at 100.
double percentile(std::vector<double> values, double percent);
/// Of a sample, so absent for a single value.
std::optional<double> standard_deviation(std::span<const double> values);

}  // namespace furlong
