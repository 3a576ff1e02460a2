#pragma once

#include "stats/pair.hpp"

namespace furlong {

/// Judges an effect by independent trials, in each of which chance chose which side ran first. Each gives the logarithm
/// of a ratio. Their values are of unlike things, so only betting applies.
Judgement judge_trials(std::span<const double> log_ratios, Better better, double threshold, size_t comparisons);

/// The factor that gives a 95% interval of the mean of so many values from its standard error.
double students_t(size_t values);
/// Half the width of the 95% interval of their mean, by Student's t. Absent for a single value.
std::optional<double> margin_of_mean(std::span<const double> values);

}  // namespace furlong
