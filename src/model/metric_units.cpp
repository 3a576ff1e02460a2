#include "model/metric_units.hpp"

#include "base/units.hpp"

namespace furlong {

void MetricUnits::settle(const std::string& metric, const std::string& unit) {
  if (!units_.has(metric)) units_.set(metric, unit);
}

bool MetricUnits::express(Measurement& measurement) const {
  const std::string* unit = find(measurement.metric);
  if (unit == nullptr || *unit == measurement.unit) return true;
  // Nothing says what a plain number counts.
  if (unit->empty() || measurement.unit.empty() || !convert(1, measurement.unit, *unit)) return false;
  if (measurement.value) measurement.value = convert(*measurement.value, measurement.unit, *unit);
  if (measurement.stddev) measurement.stddev = convert(*measurement.stddev, measurement.unit, *unit);
  measurement.unit = *unit;
  return true;
}

}  // namespace furlong
