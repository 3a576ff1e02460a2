#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace furlong {

/// A value, and the level that each factor had when it was measured. Levels count from 0.
struct FactorValue {
  std::vector<size_t> levels;
  double value = 0;
};

/// `value = mean + effect of the first factor's level + effect of the second's + ...`, by least squares.
struct AdditiveFit {
  double mean = 0;
  std::vector<std::vector<double>> effects;  ///< By factor and level. Those of a factor average 0 over the values.
};

/// There must be a value, and all must have the same factors.
AdditiveFit fit_additive(std::span<const FactorValue> values);

}  // namespace furlong
