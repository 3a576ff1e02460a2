#include "base/numbers.hpp"

#include <fmt/format.h>
#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"

namespace furlong {
namespace {

using QuantityKind = Quantity::Kind;

template <typename T>
std::optional<T> parse_whole_text(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

bool consume(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

size_t leading_digits(std::string_view text) { return std::min(text.find_first_not_of("0123456789"), text.size()); }

/// Takes the digits and the signs between them. Every sign that can only part thousands becomes an underscore.
std::string take_mantissa(std::string_view& text) {
  constexpr std::array<std::string_view, 7> group_signs{" ", "_", "'", "’", "\u00A0", "\u202F", "\u2009"};
  std::string digits;
  while (!text.empty()) {
    if (is_digit(text[0]) || text[0] == '.' || (text[0] == ',' && leading_digits(text.substr(1)) > 0)) {
      digits += text[0];
      text.remove_prefix(1);
      continue;
    }
    const auto* sign = std::ranges::find_if(group_signs, [&](std::string_view candidate) {
      return text.starts_with(candidate) && leading_digits(text.substr(candidate.size())) == 3;
    });
    if (digits.empty() || sign == group_signs.end()) break;
    digits += '_';
    text.remove_prefix(sign->size());
  }
  if (digits.ends_with('.')) digits.pop_back();  // "5." or the end of a sentence
  return digits;
}

/// Groups of three, or of two before the last as in India.
bool is_grouped(std::string_view whole, char sign) {
  const std::vector<std::string_view> groups = split(whole, sign);
  if (groups.front().empty() || groups.front().size() > 3 || groups.front()[0] == '0') return false;
  for (size_t i = 1; i < groups.size(); ++i) {
    if (groups[i].size() != 3 && (groups[i].size() != 2 || i + 1 == groups.size() || sign != ',')) return false;
  }
  return std::ranges::all_of(groups, [](std::string_view group) { return leading_digits(group) == group.size(); });
}

/// The mantissa in C's spelling, if it is a number with this decimal sign.
std::optional<std::string> read_with(std::string_view mantissa, char decimal_sign) {
  const size_t at = mantissa.find(decimal_sign);
  std::string whole(mantissa.substr(0, at));
  const std::string_view fraction = at == mantissa.npos ? "" : mantissa.substr(at + 1);
  if (leading_digits(fraction) != fraction.size()) return std::nullopt;
  if (const size_t sign = leading_digits(whole); sign != whole.size()) {
    if (!is_grouped(whole, whole[sign])) return std::nullopt;
    std::erase_if(whole, [](char c) { return !is_digit(c); });
  }
  return fraction.empty() ? whole : whole + '.' + std::string(fraction);
}

std::string_view take_exponent(std::string_view& text) {
  if (text.empty() || !is_one_of(text[0], "eE")) return {};
  const size_t sign = text.size() > 1 && is_one_of(text[1], "+-") ? 2 : 1;
  const size_t digits = leading_digits(text.substr(sign));
  const std::string_view exponent = text.substr(0, digits == 0 ? 0 : sign + digits);
  text.remove_prefix(exponent.size());
  return exponent;
}

/// Seconds in "1:02.5" or "1:02:03".
std::optional<double> parse_clock(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  double seconds = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::optional<double> part = parse_double(parts[i]);
    if (!part || *part < 0 || (i > 0 && (*part >= 60 || leading_digits(parts[i]) != 2))) return std::nullopt;
    seconds = seconds * 60 + *part;
  }
  return seconds;
}

bool is_unit_text(std::string_view unit) {
  const auto allowed = [](char c) {
    return is_word(c) || is_one_of(c, "%/-^ ") || static_cast<unsigned char>(c) >= 0x80;
  };
  return unit.empty() || (std::ranges::all_of(unit, allowed) && !is_one_of(unit[0], "-_^") &&
                          (!is_digit(unit[0]) || unit.starts_with("1/")) &&
                          (parse_unit(unit).known || unit.find_first_of("0123456789 ") == unit.npos));
}

Quantity parse_single(std::string_view text, Decimal decimal) {
  text = trim(text);
  const std::string_view whole = text;
  const bool negative = consume(text, "-") || consume(text, "−");
  if (!negative) consume(text, "+");
  const std::string mantissa = take_mantissa(text);
  if (mantissa.empty()) return {};
  const std::string_view exponent = take_exponent(text);
  text = trim(text);
  consume(text, "\u202F");
  if (!is_unit_text(text)) {
    std::optional<double> seconds = parse_clock(whole);
    if (!seconds) seconds = parse_duration(whole);
    return seconds ? Quantity{QuantityKind::number, *seconds, "s"} : Quantity{};
  }

  Quantity result{.unit = std::string(text)};
  const std::optional<std::string> with_point = read_with(mantissa, '.');
  const std::optional<std::string> with_comma = read_with(mantissa, ',');
  if (with_point.has_value() != with_comma.has_value()) result.shows = with_point ? Decimal::point : Decimal::comma;
  bool use_comma = decimal == Decimal::comma || (decimal != Decimal::point && result.shows == Decimal::comma);
  if (with_point && with_comma && with_point != with_comma && decimal != Decimal::point && !use_comma) {
    const bool has_comma = contains(mantissa, ',');
    // A point is trusted unless other numbers had a decimal comma, and a comma only if they had.
    const bool is_trusted = has_comma ? decimal == Decimal::likely_comma : decimal == Decimal::unknown;
    if (exponent.empty() && !is_trusted) return {QuantityKind::ambiguous};
    use_comma = has_comma;
  }
  const std::optional<std::string>& digits = use_comma ? with_comma : with_point;
  const std::optional<double> value = digits ? parse_double(*digits + std::string(exponent)) : std::nullopt;
  if (!value) return {};
  result.kind = QuantityKind::number;
  result.value = negative ? -*value : *value;
  return result;
}

bool means_no_value(std::string_view text) {
  static const Strings words{"",     "-",        "--",        "---",  "—",    "–",   "nan",
                             "-nan", "+nan",     "inf",       "-inf", "+inf", "n/a", "na",
                             "#n/a", "infinity", "-infinity", "null", "none", "nil", "-nan(ind)"};
  const size_t space = text.find(' ');
  const bool has_unit = space != text.npos && parse_unit(text.substr(space + 1)).known;
  return contains(words, lower(has_unit ? text.substr(0, space) : text));
}

}  // namespace

std::optional<double> parse_double(std::string_view text) {
  const std::optional<double> value = parse_whole_text<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int64_t> parse_integer(std::string_view text) { return parse_whole_text<int64_t>(text); }

std::optional<double> parse_duration(std::string_view text) {
  text = trim(text);
  if (text.empty()) return std::nullopt;
  if (text == "0") return 0;
  double total = 0;
  while (!text.empty()) {
    const size_t unit_start = std::min(text.find_first_not_of("0123456789."), text.size());
    const size_t unit_end = std::min(text.find_first_of("0123456789", unit_start), text.size());
    const std::optional<double> number = parse_double(text.substr(0, unit_start));
    const Unit unit = parse_unit(text.substr(unit_start, unit_end - unit_start));
    if (!number || unit.over != "s" || !unit.under.empty()) return std::nullopt;
    total += *number * unit.scale;
    text.remove_prefix(unit_end);
  }
  return total;
}

std::string format_duration(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.0f}ms", seconds * 1000);
  if (seconds < 9.95) return fmt::format("{:.2g}s", seconds);
  const int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  if (whole < 86400) return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
  return fmt::format("{}d {}h", whole / 86400, whole / 3600 % 24);
}

Quantity parse_quantity(std::string_view text, Decimal decimal) {
  text = trim(text);
  if (const std::optional<int64_t> whole = parse_integer(text)) {
    return {QuantityKind::number, static_cast<double>(*whole)};
  }
  if ((text.empty() || !is_digit(text[0])) && means_no_value(text)) return {QuantityKind::missing};
  // The first three are what "±" becomes when a Windows console reads UTF-8 as Latin-1, CP437 or GBK.
  for (const std::string_view sign : {"Â±", "┬▒", "卤", "±", "+/-", "+-"}) {
    const size_t at = text.find(sign);
    if (at == text.npos) continue;
    if (means_no_value(trim(text.substr(0, at)))) return {QuantityKind::missing};
    Quantity value = parse_single(text.substr(0, at), decimal);
    const std::string_view rest = trim(text.substr(at + sign.size()));
    if (value.kind != QuantityKind::number || (!rest.empty() && means_no_value(rest))) return value;
    Quantity spread = parse_single(rest, decimal == Decimal::unknown ? value.shows : decimal);
    if (spread.kind != QuantityKind::number) return spread;
    if (spread.unit == "%" && value.unit != "%") {
      value.stddev = std::abs(value.value) * spread.value / 100;
      return value;
    }
    if (value.unit.empty()) value.unit = spread.unit;
    value.stddev = spread.unit.empty() ? spread.value : convert(spread.value, spread.unit, value.unit);
    return value.stddev ? value : Quantity{};
  }
  return parse_single(text, decimal);
}

std::optional<double> key_number(std::string_view text) {
  const Quantity quantity = parse_quantity(text, Decimal::point);
  const Unit unit = parse_unit(quantity.unit);
  if (quantity.kind != QuantityKind::number || (!quantity.unit.empty() && !unit.known)) return std::nullopt;
  return quantity.value * unit.scale;
}

}  // namespace furlong
