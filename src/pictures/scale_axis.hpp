#pragma once

#include "base/text.hpp"

namespace furlong {

/// A chart's axis: where values lie along it, and its ticks in human units.
class ScaleAxis {
 public:
  struct Tick {
    double value = 0;
    std::string label;
  };

  /// For a metric. It is logarithmic if the values span decades, and else starts at zero.
  static ScaleAxis of_values(const std::vector<double>& values, const std::string& unit, bool may_be_logarithmic);
  /// For the places of a curve's points. It is logarithmic if they grow by factors; a zero then stands one step to the
  /// left.
  static ScaleAxis of_places(std::vector<double> places, const std::string& key);

  /// From 0 at one end to 1 at the other.
  [[nodiscard]] double fraction(double value) const;

  std::vector<Tick> ticks;

 private:
  void span_evenly(double low, double high, const std::string& unit);

  bool logarithmic_ = false;
  double low_ = 0;
  double high_ = 1;
};

/// "4 KiB", "250 µs", "1.5 M". Other units than times and sizes are left to the title.
std::string human_quantity(double value, const std::string& unit);

}  // namespace furlong
