#include "extract/values/part_sums.hpp"

#include "base/units.hpp"

namespace furlong {

bool PartSums::absorb(Measurement& measurement) {
  static constexpr const char* fact = "part_of";
  if (!measurement.facts.has(fact)) return false;
  const std::string whole = measurement.facts.get(fact);
  measurement.facts = measurement.facts.without({fact});
  if (!measurement.value || parse_unit(measurement.unit).under != "s") return false;
  const auto [entry, is_first] = index_.try_emplace(
      {whole, measurement.metric, measurement.keys.identity(), measurement.facts.identity()}, sums_.size());
  if (is_first) {
    sums_.push_back(measurement);
    return true;
  }
  Measurement& sum = sums_[entry->second];
  const std::optional<double> value = convert(*measurement.value, measurement.unit, sum.unit);
  if (!value) return false;
  sum.value = sum.value.value_or(0) + *value;
  sum.stddev.reset();
  return true;
}

std::vector<Measurement> PartSums::take_sums() {
  index_.clear();
  return std::exchange(sums_, {});
}

}  // namespace furlong
