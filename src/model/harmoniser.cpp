#include "model/harmoniser.hpp"

#include <cmath>

#include "model/metric.hpp"

namespace furlong {
namespace {

/// Where no rows of a log had the same keys, a column of whole numbers was taken for a metric.
void make_settings_facts(Run& run, const Strings& promoted) {
  const auto is_setting = [&](const Measurement& m) {
    return contains(promoted, m.metric) && m.unit.empty() && m.value && *m.value == std::round(*m.value);
  };
  std::map<std::string, Keys> settings;
  for (const Measurement& m : run.measurements) {
    if (is_setting(m)) settings[m.keys.identity()].set(m.metric, fmt::format("{:.0f}", m.value.value_or(0)));
  }
  if (settings.empty()) return;
  std::erase_if(run.measurements, is_setting);
  Keys of_all_rows = settings.begin()->second;  // for what is derived from several
  for (const auto& [row, own] : settings) of_all_rows = of_all_rows.shared_with(own);
  for (Measurement& m : run.measurements) {
    const auto row = settings.find(m.keys.identity());
    if (m.source == Source::output) m.facts = m.facts.with(row != settings.end() ? row->second : of_all_rows);
  }
}

}  // namespace

void Harmoniser::apply(Run& run) {
  const Strings& promoted = promoted_[run.benchmark];
  if (!promoted.empty()) make_settings_facts(run, promoted);
  for (Measurement& measurement : run.measurements) {
    if (!promoted.empty()) {
      measurement.keys = measurement.keys.with(measurement.facts.only(promoted));
      measurement.facts = measurement.facts.without(promoted);
    }
    if (!measurement.value) continue;
    convert_unit(run, measurement);
    if (run.state.current && run.usable()) check_input_units(run, measurement);
  }
}

void Harmoniser::convert_unit(Run& run, Measurement& measurement) {
  Keys& units = units_[run.benchmark];
  const std::string* unit = units.find(measurement.metric);
  if (unit == nullptr && run.state.current && run.usable()) units.set(measurement.metric, measurement.unit);
  if (unit == nullptr || *unit == measurement.unit) return;
  const auto converted = [&](const std::optional<double>& value) {
    return value && !unit->empty() && !measurement.unit.empty() ? convert(*value, measurement.unit, *unit)
                                                                : std::nullopt;
  };
  if (const std::optional<double> value = converted(measurement.value)) {
    measurement.stddev = converted(measurement.stddev);
    measurement.value = value;
    measurement.unit = *unit;
  } else {
    // Numbers that cannot be converted must not compete.
    const auto named = [](const std::string& text) { return text.empty() ? "no unit" : text; };
    if (run.usable())
      run.state.caveat = fmt::format(
          "{0} was printed with {1} and with {2}, which cannot be compared. Give {0} a 'unit' under 'metrics', or read "
          "it as two metrics.",
          measurement.metric, named(*unit), named(measurement.unit));
    measurement.metric += fmt::format(" ({})", named(measurement.unit));
  }
}

void Harmoniser::check_input_units(Run& run, Measurement& measurement) {
  for (const auto& [fact, unit] : measurement.facts) {
    if (!fact.starts_with(input_unit_fact)) continue;
    const std::string input = fact.substr(input_unit_fact.size());
    Keys& units = input_units_[run.benchmark];
    if (!units.has(input)) units.set(input, unit);
    if (convert(1, unit, units.get(input)) == 1) continue;
    measurement.metric += fmt::format(" ({} in {})", input, unit);
    run.state.caveat = fmt::format(
        "A formula uses {0}, which was printed in {1} and in {2}, so its results cannot be compared. Give {0} a 'unit' "
        "under 'metrics'; the logs are then read again, and nothing is run.",
        input, units.get(input), unit);
  }
}

}  // namespace furlong
