#include "extract/values/collector.hpp"

#include "base/averages.hpp"

namespace furlong {
namespace {

/// The "k" of "1.2k" must not become the metric's unit, or a later "800" would be read as 800k.
bool is_mere_prefix(const std::string& text) {
  if (text.empty()) return false;
  const Unit unit = parse_unit(text);
  return unit.known && unit.over.empty() && unit.under.empty();
}

}  // namespace

double take_one(std::vector<double> values, Take take) {
  switch (take) {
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
  if (number.unit.empty()) number.unit = reading_.bare_units.get(number.metric, unit);
  if (!unit.empty() || number.unit.empty()) return;
  const Unit given = parse_unit(number.unit);
  if (!given.over.empty()) return;
  *number.value *= given.scale;
  if (number.stddev) *number.stddev *= given.scale;
  number.unit.clear();
}

std::string Collector::add(Measurement number) {
  const Metric* declared = reading_.metrics.find(number.metric);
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

  // Repeats usually follow each other, which saves making the identity.
  const auto is_same = [&](const Series& series) {
    return series.first.metric == number.metric && series.first.keys == number.keys &&
           series.first.facts == number.facts;
  };
  size_t at = series_.size() - 1;
  if (series_.empty() || !is_same(series_.back())) {
    at =
        index_
            .try_emplace(number.metric + '\0' + number.keys.identity() + '\0' + number.facts.identity(), series_.size())
            .first->second;
    if (at == max_measurements) throw TooMany();
    if (at == series_.size()) series_.push_back({number, {}});
  }
  Series& series = series_[at];
  // A value with a count of its own is a summary, which gives way to the single values that it is made of.
  if (number.value && !series.values.empty() && number.n.has_value() != series.first.n.has_value()) {
    if (number.n) return {};
    series.values.clear();
  }
  if (series.values.empty()) {
    series.first.stddev = number.stddev;
    series.first.n = number.n;
    series.first.unit = number.unit;
  }
  if (number.value) series.values.push_back(*number.value);
  return {};
}

std::vector<Measurement> Collector::finish(Strings& promoted, std::string& problem) {
  std::unordered_map<std::string, const Keys*> facts_by_keys;
  for (const Series& series : series_) {
    const Keys& facts = series.first.facts;
    const Keys& others =
        *facts_by_keys.try_emplace(series.first.metric + '\0' + series.first.keys.identity(), &facts).first->second;
    if (&others == &facts) continue;
    for (const std::string& name : others.with(facts).names()) {
      if (facts.get(name) != others.get(name)) add_once(promoted, name);
    }
  }

  std::vector<Measurement> measurements;
  for (Series& series : series_) {
    Measurement& result = measurements.emplace_back(std::move(series.first));
    result.keys = result.keys.with(result.facts.only(promoted));
    result.facts = result.facts.without(promoted);
    std::vector<double>& values = series.values;
    if (values.empty()) continue;
    const Metric* declared = reading_.metrics.find(result.metric);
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
    if (values.size() > 1) {
      values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(skip));
      result.n = std::ssize(values);
      result.stddev = take == Take::mean ? standard_deviation(values) : std::nullopt;
    }
    result.value = take_one(std::move(values), take);
  }
  return measurements;
}

}  // namespace furlong
