#include "model/normaliser.hpp"

#include <fmt/format.h>
#include <cmath>

#include "base/units.hpp"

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

std::string unit_in_words(const std::string& unit) { return unit.empty() ? "no unit" : unit; }

/// Numbers that cannot be converted must not compete, so they become a metric of their own.
void keep_apart(Run& run, Measurement& measurement, const std::string& settled_unit) {
  if (run.usable()) {
    run.state.caveat = fmt::format(
        "{0} was printed with {1} and with {2}, which cannot be compared. Give {0} a 'unit' under 'metrics', or read "
        "it as two metrics.",
        measurement.metric, unit_in_words(settled_unit), unit_in_words(measurement.unit));
  }
  measurement.metric += fmt::format(" ({})", unit_in_words(measurement.unit));
}

void check_input_units(Run& run, Measurement& measurement, MetricUnits& units) {
  for (const auto& [fact, unit] : measurement.facts) {
    if (!fact.starts_with(input_unit_fact)) continue;
    const std::string input = fact.substr(input_unit_fact.size());
    units.settle(input, unit);
    const std::string& settled = *units.find(input);
    if (convert(1, unit, settled) == 1) continue;
    measurement.metric += fmt::format(" ({} in {})", input, unit);
    run.state.caveat = fmt::format(
        "A formula uses {0}, which was printed in {1} and in {2}, so its results cannot be compared. Give {0} a 'unit' "
        "under 'metrics'; the logs are then read again, and nothing is run.",
        input, settled, unit);
  }
}

}  // namespace

void Normaliser::learn_keys(const Run& run) {
  for (const std::string& fact : run.promoted) add_once(agreement(run.benchmark).promoted, fact);
}

void Normaliser::apply(Run& run) {
  auto& [promoted, units, input_units] = agreement(run.benchmark);
  const bool has_a_say = run.state.current && run.usable();
  if (!promoted.empty()) make_settings_facts(run, promoted);
  for (Measurement& measurement : run.measurements) {
    if (!promoted.empty()) {
      measurement.keys = measurement.keys.with(measurement.facts.only(promoted));
      measurement.facts = measurement.facts.without(promoted);
    }
    if (!measurement.value) continue;
    if (has_a_say) units.settle(measurement.metric, measurement.unit);
    if (!units.express(measurement)) keep_apart(run, measurement, *units.find(measurement.metric));
    if (has_a_say) check_input_units(run, measurement, input_units);
  }
  run.state.normalised = true;
}

}  // namespace furlong
