#include "pictures/scale_axis.hpp"

#include <fmt/format.h>
#include <cmath>

#include "base/units.hpp"

namespace furlong {

namespace {

Strings prefixed_units(const std::string& unit, bool is_binary) {
  if (unit == "s") return {"ns", "µs", "ms", "s"};
  if (is_binary) return {"B", "KiB", "MiB", "GiB", "TiB"};
  return {"B", "kB", "MB", "GB", "TB"};
}

/// The least of 1, 2, 5 and 10 decades that covers the rough step.
double round_multiple(double rough, double decade) {
  for (const double multiple : {1.0, 2.0, 5.0}) {
    if (rough <= multiple * decade) return multiple;
  }
  return 10;
}

}  // namespace

std::string human_quantity(double value, const std::string& unit) {
  if (value == 0) return "0";
  const Unit parsed = parse_unit(unit);
  const bool is_plain = parsed.under.empty() && (parsed.over == "s" || parsed.over == "B");
  const bool is_binary = parsed.over == "B" && (unit == "B" || has_text(unit, "i"));
  const Strings names = is_plain ? prefixed_units(parsed.over, is_binary) : Strings{"", "k", "M", "G", "T"};
  if (is_plain) value *= parsed.scale * (parsed.over == "s" ? 1e9 : 1);
  const double factor = is_plain && is_binary ? 1024 : 1000;
  size_t prefix = 0;
  while (prefix + 1 < names.size()) {
    const double limit = !is_plain && prefix == 0 ? 1e5 : factor * 0.99999;
    if (std::isnan(value) || std::abs(value) < limit) break;
    value /= factor;
    ++prefix;
  }
  return fmt::format("{:.{}g}{}{}", value, std::abs(value) < 1e4 ? 4 : 5, names[prefix].empty() ? "" : " ",
                     names[prefix]);
}

void ScaleAxis::span_evenly(double low, double high, const std::string& unit) {
  if (high <= low) high = low + std::max(1.0, std::abs(low));
  // Sizes are shown in powers of 1024, so their ticks must be round in those.
  const double base = unit == "B" ? std::pow(1024, std::floor(std::log2(high - low) / 10)) : 1;
  const double rough = (high / 5 - low / 5) / base;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = base * decade * round_multiple(rough, decade);
  low_ = std::floor(low / step) * step;
  high_ = std::ceil(high / step) * step;
  for (int i = 0; i <= 12 && low_ + step * i <= high_ + step / 2; ++i) {
    const double value = std::round(low_ / step + i) * step;
    ticks.push_back({value, human_quantity(value, unit)});
  }
}

ScaleAxis ScaleAxis::of_values(const std::vector<double>& values, const std::string& unit, bool may_be_logarithmic) {
  const auto [low, high] = values.empty() ? std::ranges::minmax_result<double>{0, 1} : std::ranges::minmax(values);
  ScaleAxis axis;
  axis.logarithmic_ = may_be_logarithmic && low > 0 && high / low >= 20;
  if (!axis.logarithmic_) {
    axis.span_evenly(std::min(low, 0.0), std::max(high, 0.0), unit);
    return axis;
  }
  axis.low_ = low / 1.2;
  axis.high_ = high * 1.2;
  const bool is_binary = unit == "B";
  const double base = is_binary ? 4 : 10;
  const std::vector<double> multiples = high / low < 1000 && !is_binary ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
  const auto last = static_cast<int>(std::ceil(std::log(high) / std::log(base)));
  for (auto power = static_cast<int>(std::floor(std::log(low) / std::log(base))); power <= last; ++power) {
    for (const double multiple : multiples) {
      const double value = multiple * std::pow(base, power);
      if (value >= axis.low_ && value <= axis.high_) axis.ticks.push_back({value, human_quantity(value, unit)});
    }
  }
  return axis;
}

ScaleAxis ScaleAxis::of_places(std::vector<double> places, const std::string& key) {
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const std::string name = lower(key);
  const bool is_size =
      has_text(name, "bytes") || contains(Strings{"size", "msg_size", "message_size", "block_size", "bs"}, name);
  ScaleAxis axis;
  for (const double place : places) axis.ticks.push_back({place, human_quantity(place, is_size ? "B" : "")});
  const size_t first = places.front() == 0 ? 1 : 0;
  // With even steps the middle point is in the middle, and with factors it is far to the left.
  axis.logarithmic_ =
      places.size() >= first + 3 && places[first] > 0 && places[(first + places.size() - 1) / 2] < 0.3 * places.back();
  axis.low_ = axis.logarithmic_ && first == 1 ? places[1] / 2 : places.front();
  axis.high_ = places.back();
  return axis;
}

double ScaleAxis::fraction(double value) const {
  const double part =
      logarithmic_ ? std::log(std::max(value, low_) / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
  return std::isfinite(part) ? std::clamp(part, 0.0, 1.0) : 0.5;
}

}  // namespace furlong
