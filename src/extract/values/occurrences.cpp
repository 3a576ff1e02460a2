#include "extract/values/occurrences.hpp"

namespace furlong {

bool Occurrences::number(Measurement& measurement, const Spot& spot) {
  if (rule_ == Reader::SameKeys::repeats) return true;
  Earlier& earlier =
      earlier_[measurement.metric + '\0' + measurement.keys.identity() + '\0' + measurement.facts.identity()];
  if (rule_ == Reader::SameKeys::reprinted) {
    if (contains(earlier.lines, spot.line())) return false;
    earlier.lines.push_back(spot.line());
  }
  ++earlier.count;
  if (earlier.count > 1) measurement.facts.set("occurrence", std::to_string(earlier.count));
  return true;
}

}  // namespace furlong
