#pragma once

#include "base/node.hpp"
#include "base/numbers.hpp"

namespace furlong {

/// The status of a result that breaks one.
inline const std::string beyond_limit = "beyond_limit";

/// A bound on a metric, such as `peak_rss < 8GiB`.
struct Limit {
  std::string metric;
  bool is_upper = true;
  bool allows_equal = true;
  Quantity bound{};
  std::string text{};  ///< As it was written.
  Place place{};

  /// From "METRIC < QUANTITY", or with one of `<=`, `>` and `>=`.
  static Limit parse(std::string_view text, const Place& place);
  /// From the `max` or `min` of a metric.
  static Limit of_setting(const std::string& metric, const Node& setting, bool is_upper);

  /// Fails if the bound is of another kind, or has no unit where the metric is a time or a size.
  [[nodiscard]] double bound_in(const std::string& unit) const;
  [[nodiscard]] bool allows(double value, const std::string& unit) const;
};

}  // namespace furlong
