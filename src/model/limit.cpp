#include "model/limit.hpp"

#include "base/units.hpp"

namespace furlong {

Limit Limit::parse(std::string_view text, const Place& place) {
  const size_t sign = std::min(text.find_first_of("<>"), text.size());
  Limit limit{.metric = std::string(trim(text.substr(0, sign))), .text = std::string(trim(text)), .place = place};
  if (sign < text.size()) {
    limit.is_upper = text[sign] == '<';
    limit.allows_equal = text.substr(sign + 1).starts_with('=');
    limit.bound = parse_quantity(trim(text.substr(sign + (limit.allows_equal ? 2 : 1))), Decimal::point);
  }
  if (limit.metric.empty() || limit.bound.kind != Quantity::Kind::number) {
    fail(place, "cannot read the limit '{}'; write a metric, one of < <= > >= and a number, as in 'peak_rss < 8GiB'",
         text);
  }
  return limit;
}

Limit Limit::of_setting(const std::string& metric, const Node& setting, bool is_upper) {
  const Quantity bound = parse_quantity(setting.text(), Decimal::point);
  if (bound.kind != Quantity::Kind::number)
    fail(setting.place, "'{}' must be a number with its unit, such as 20ms, not '{}'", setting.name, setting.text());
  return {metric, is_upper, true, bound, setting.name + ": " + setting.text(), setting.place};
}

double Limit::bound_in(const std::string& unit) const {
  const Unit own = parse_unit(unit);
  const bool needs_unit = own.under.empty() && (own.over == "s" || own.over == "B") && bound.value != 0;
  if (bound.unit == unit || (bound.unit.empty() && !needs_unit)) return bound.value;
  const std::optional<double> converted = bound.unit.empty() ? std::nullopt : convert(bound.value, bound.unit, unit);
  if (!converted && unit.empty())
    fail(place, "{} has no unit, so the limit '{}' can have none; leave it out", metric, text);
  if (!converted) fail(place, "{} is in {}, so the limit '{}' needs a unit of that kind", metric, unit, text);
  return *converted;
}

bool Limit::allows(double value, const std::string& unit) const {
  const double edge = bound_in(unit);
  return value == edge ? allows_equal : (value < edge) == is_upper;
}

}  // namespace furlong
