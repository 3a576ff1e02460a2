#pragma once

#include "model/run.hpp"

namespace furlong {

/// Decides the unit of each metric: the first one that it is given. A number that cannot be converted to that unit
/// keeps its own, and must not be mixed with the others.
class MetricUnits {
 public:
  MetricUnits() = default;
  explicit MetricUnits(Keys units) : units_(std::move(units)) {}

  /// Does nothing if the metric has a unit already.
  void settle(const std::string& metric, const std::string& unit);
  /// Null until it is settled.
  [[nodiscard]] const std::string* find(const std::string& metric) const { return units_.find(metric); }
  [[nodiscard]] const Keys& all() const { return units_; }

  /// Converts the value and its spread to the metric's unit, if that is settled. Returns false, and changes nothing,
  /// where they cannot be converted.
  [[nodiscard]] bool express(Measurement& measurement) const;

 private:
  Keys units_;
};

}  // namespace furlong
