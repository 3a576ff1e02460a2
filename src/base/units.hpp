#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace furlong {

enum class Better : std::uint8_t { neither, lower, higher };

/// A unit as a multiple of one base over another: GiB/s is 2^30 B over 1 s. A word that furlong does not know is a
/// base of its own.
struct Unit {
  std::string over;   ///< "s", "B", "%", another word, or empty for a plain count.
  std::string under;  ///< Empty if it is no ratio.
  double scale = 1;
  bool known = false;  ///< It is a time, a size, a rate or a percentage.
};

Unit parse_unit(std::string_view text);

/// Absent where the two do not measure the same thing.
std::optional<double> convert(double value, std::string_view from, std::string_view to);

/// Which way is better for a metric that nobody has given a direction. Times and sizes are better lower, and rates
/// higher, except those of failures. Where the name or the unit speaks against that, it is `neither`.
Better guess_direction(std::string_view name, std::string_view unit);

}  // namespace furlong
