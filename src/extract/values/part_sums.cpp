#include "extract/values/part_sums.hpp"

#include "base/units.hpp"

namespace furlong {

bool PartSums::absorb(Measurement& sample) {
  static constexpr const char* fact = "part_of";
  if (!sample.facts.has(fact)) return false;
  const std::string whole = sample.facts.get(fact);
  sample.facts = sample.facts.without({fact});
  if (!sample.value || parse_unit(sample.unit).under != "s") return false;
  const auto [entry, is_first] =
      index_.try_emplace({whole, sample.metric, sample.keys.identity(), sample.facts.identity()}, sums_.size());
  if (is_first) {
    sums_.push_back(sample);
    return true;
  }
  Measurement& sum = sums_[entry->second];
  const std::optional<double> value = convert(*sample.value, sample.unit, sum.unit);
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
