#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace furlong {

/// The whole text as a finite number in C's spelling.
std::optional<double> parse_double(std::string_view text);
std::optional<int64_t> parse_integer(std::string_view text);
/// Seconds in "90s", "1.5 h" or "1h30m". Only zero may lack a unit.
std::optional<double> parse_duration(std::string_view text);
/// "450ms", "12s", "3m 05s", "2h 10m", "3d 4h"
std::string format_duration(double seconds);

/// The decimal sign. Unless it is told, a number that could be read two ways is refused.
enum class Decimal : std::uint8_t {
  unknown,  ///< `1.234` has a decimal point, and `1,234` is ambiguous.
  point,
  comma,
  likely_comma,  ///< Other numbers had a decimal comma: `1,234` has one too, and `1.234` is ambiguous.
};

/// A value as a log prints it: `12,345.6`, `1.14 ms`, `103.27 ± 0.47`.
struct Quantity {
  enum class Kind : std::uint8_t { number, missing, ambiguous, unreadable };

  Kind kind = Kind::unreadable;
  double value = 0;
  std::string unit{};
  std::optional<double> stddev{};
  /// The decimal sign that this text proves, if any.
  Decimal shows = Decimal::unknown;
};

/// `missing` is for an empty text, `nan`, `inf`, `N/A`, a dash and their like.
Quantity parse_quantity(std::string_view text, Decimal decimal = Decimal::unknown);

/// A key's value as a place on an axis: "4096", "4K" and "4 KiB" are all numbers.
std::optional<double> key_number(std::string_view text);

}  // namespace furlong
