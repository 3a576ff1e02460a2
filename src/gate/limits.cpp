#include "gate/checks.hpp"

namespace furlong {
namespace {

std::string amount(double value, const Limit& limit, const std::string& unit) {
  const std::optional<double> converted =
      limit.bound.unit.empty() ? std::nullopt : convert(value, unit, limit.bound.unit);
  return std::string(trim(fmt::format("{:.6g} {}", converted.value_or(value), converted ? limit.bound.unit : unit)));
}

/// A limit is on the median. Where there are too few values for its interval, all of them must agree.
void check_limit(const Sample& sample, const Limit& limit, LimitFindings& found, Strings& unsettled) {
  const auto [least, most] = std::ranges::minmax(sample.values);
  const auto [low, high] = interval_of_median(sample.values).value_or(std::pair(least, most));
  const std::string& unit = sample.metric->unit;
  const std::string label = cell_label(sample.metric->name, sample.output_keys);
  if (limit.allows(low, unit) != limit.allows(high, unit)) {
    unsettled.push_back(fmt::format("{} {} ({} to {}, with {})", sample.cell->label(), label, amount(low, limit, unit),
                                    amount(high, limit, unit), limit.text));
  } else if (limit.allows(low, unit)) {
    ++found.kept;
  } else {
    found.failures.push_back(
        {sample.cell, beyond_limit,
         fmt::format("{} is {} over {}, with {}", label, amount(sample.value.value_or(0), limit, unit),
                     counted(sample.values.size(), "run"), limit.text)});
  }
}

}  // namespace

LimitFindings check_limits(const Analysis& analysis, const Selection& selection) {
  LimitFindings found;
  Strings unsettled;
  for (const CellSummary& cell : analysis.cells()) {
    for (const Metric& metric : cell.definition->metrics.declared()) {
      if (metric.limits.empty() || !selection.keeps_metric(metric.name) || cell.is_baseline ||
          !is_selected(cell, selection))
        continue;
      bool has_value = false;
      for (const Sample& sample : cell.samples) {
        if (sample.metric->name != metric.name || sample.values.empty()) continue;
        has_value = true;
        if (sample.is_baseline || !selection.keeps(sample.description())) continue;
        for (const Limit& limit : metric.limits) check_limit(sample, limit, found, unsettled);
      }
      const bool is_told_as_unmeasured = cell.shown > 0 && metric.named && find_own_metric(metric.name) != nullptr;
      const bool is_first = found.cells.empty() || found.cells.back() != &cell;
      if (is_first) found.cells.push_back(&cell);
      if (is_first && !cell.failures().empty()) {
        found.failures.push_back({&cell, cell.failures().back().status, cell.failures().back().evidence});
      } else if (!has_value && cell.failures().empty() && !is_told_as_unmeasured) {
        unsettled.push_back(fmt::format("{} {} (no value)", cell.label(), metric.name));
      }
    }
  }
  if (!unsettled.empty()) {
    found.unsettled = {
        {Remark::Kind::limit_unsettled,
         fmt::format("Not known to be within its limit: {}. Add runs, or move the limit away from the noise.",
                     join_some(unsettled, 3)),
         unsettled}};
  }
  return found;
}

}  // namespace furlong
