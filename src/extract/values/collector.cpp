#include "extract/values/collector.hpp"

#include "base/averages.hpp"
#include "extract/values/sag.hpp"

namespace furlong {
namespace {

/// The "k" of "1.2k" must not become the metric's unit, or a later "800" would be read as 800k.
bool is_mere_prefix(const std::string& text) {
  if (text.empty()) return false;
  const Unit unit = parse_unit(text);
  return unit.known && unit.over.empty() && unit.under.empty();
}

}  // namespace

double take_one(std::vector<double> values, const Metric& metric) {
  switch (metric.take) {
    case Take::percentile: return percentile(std::move(values), metric.percent);
    case Take::median: return median(std::move(values));
    case Take::min: return std::ranges::min(values);
    case Take::max: return std::ranges::max(values);
    case Take::first: return values.front();
    case Take::last: return values.back();
    case Take::sum: return sum(values);
    case Take::mean:
    case Take::area: break;
  }
  return mean(values);
}

void Collector::complete_unit(Measurement& number) const {
  const std::string& unit = *units_.find(number.metric);
  if (number.unit.empty()) number.unit = config_.bare_units.get(number.metric, unit);
  if (!unit.empty() || number.unit.empty()) return;
  const Unit given = parse_unit(number.unit);
  if (!given.over.empty()) return;
  *number.value *= given.scale;
  if (number.stddev) *number.stddev *= given.scale;
  number.unit.clear();
}

Collector::Series& Collector::series_of(const Measurement& number) {
  // Repeats usually follow each other, which saves making the identity.
  if (!series_.empty()) {
    const Measurement& last = series_.back().first;
    if (last.metric == number.metric && last.keys == number.keys && last.facts == number.facts) return series_.back();
  }
  const std::string identity = number.metric + '\0' + number.keys.identity() + '\0' + number.facts.identity();
  const auto [position, is_new] = index_.try_emplace(identity, series_.size());
  if (position->second == max_measurements) throw TooMany();
  if (is_new) series_.push_back({number, {}});
  return series_[position->second];
}

std::string Collector::add(Measurement number, std::span<const double> samples) {
  const double as_printed = number.value.value_or(0);
  const Metric* declared = config_.metrics.find(number.metric);
  if (declared != nullptr && !declared->unit.empty()) units_.settle(number.metric, declared->unit);
  const std::string printed = is_mere_prefix(number.unit) ? "" : number.unit;
  if (number.value) {
    units_.settle(number.metric, printed);
    complete_unit(number);
    if (!units_.express(number)) {
      const std::string& unit = *units_.find(number.metric);
      return fmt::format("{} is in {} here, which cannot be converted to {}; set its 'unit', or read it as two metrics",
                         number.metric, number.unit, unit.empty() ? "its plain numbers" : unit);
    }
  } else {
    number.unit = units_.all().get(number.metric, printed);
  }

  Series& series = series_of(number);
  // A value with a count of its own is a summary, which gives way to the single values that it is made of.
  if (number.value && !series.values.empty() && number.n.has_value() != series.first.n.has_value()) {
    if (number.n) return {};
    series.values.clear();
    series.samples.clear();
  }
  if (series.values.empty()) {
    series.first.stddev = number.stddev;
    series.first.n = number.n;
    series.first.unit = number.unit;
  }
  if (number.value) series.values.push_back(*number.value);
  for (const double sample : samples)
    series.samples.push_back(as_printed == 0 ? 0 : sample * (number.value.value_or(0) / as_printed));
  return {};
}

std::vector<Measurement> Collector::finish(Strings& promoted, std::string& problem) {
  std::unordered_map<std::string, const Keys*> facts_by_keys;
  for (const Series& series : series_) {
    const Keys& facts = series.first.facts;
    const std::string identity = series.first.metric + '\0' + series.first.keys.identity();
    const auto [earlier, is_new] = facts_by_keys.try_emplace(identity, &facts);
    if (is_new) continue;
    for (const std::string& name : earlier->second->names_unlike(facts)) add_once(promoted, name);
  }

  std::vector<Measurement> measurements;
  for (Series& series : series_) {
    Measurement& result = measurements.emplace_back(std::move(series.first));
    result.keys = result.keys.with(result.facts.only(promoted));
    result.facts = result.facts.without(promoted);
    std::vector<double>& values = series.values;
    if (values.empty()) continue;
    const Metric* declared = config_.metrics.find(result.metric);
    const size_t skip = declared != nullptr ? declared->skip : 0;
    const Take take = declared != nullptr ? declared->take : Take::mean;
    if (skip >= values.size()) {
      if (problem.empty()) {
        problem = fmt::format("{} was printed {}, and 'skip: {}' leaves nothing", result.metric,
                              counted(values.size(), "time"), skip);
      }
      measurements.pop_back();
      continue;
    }
    if (!series.samples.empty()) {
      const size_t skipped = skip * (series.samples.size() / values.size());
      const Metric metric = config_.metrics.describe(result);
      if (!metric.exact) result.sag = sag_of(std::span(series.samples).subspan(skipped), metric.better);
    }
    if (values.size() > 1) {
      values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(skip));
      result.n = std::ssize(values);
      result.stddev = take == Take::mean ? standard_deviation(values) : std::nullopt;
    }
    result.value = declared != nullptr ? take_one(std::move(values), *declared) : mean(values);
  }
  return measurements;
}

}  // namespace furlong
