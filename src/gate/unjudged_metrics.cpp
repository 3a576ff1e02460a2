#include "gate/gaps.hpp"

namespace furlong {
namespace {

std::string spoilt_by(Measure measure, const Strings& metrics) {
  return fmt::format(
      "Not judged, as the measure '{}' spoils the clock: {}. Judge times with --measure wall. For a count that does "
      "not depend on time, set 'exact: true' under 'metrics'.",
      measure_name(measure), join_some(metrics, 6));
}

/// Why none of the `cells` gives a verdict on the metric. Empty if one does, or if another gap tells.
std::string why_no_verdict(const std::string& name, const Cells& cells) {
  std::set<std::string> known;
  for (const CellSummary* cell : cells) {
    for (const Sample& sample : cell->samples) {
      if (sample.metric->name == name && (sample.metric->judged || sample.metric->spoilt)) return {};
      known.insert(sample.metric->name);
    }
  }
  if (known.contains(name)) {
    return fmt::format(
        "--judge names {}, which has no direction or is a curve. Set its 'better' under 'metrics' and run again, or "
        "name a metric that is made of the curve.",
        name);
  }
  if (known.empty() || find_own_metric(name) != nullptr) return {};
  return fmt::format("--judge names '{}', which no run has; {}", name, suggest(name, {known.begin(), known.end()}));
}

}  // namespace

Remarks unjudged_metric_gaps(const Analysis& analysis, const Selection& selection, const Strings& asked) {
  Cells cells;
  std::map<std::pair<Remark::Kind, Measure>, std::set<std::string>> spoilt;
  for (const CellSummary& cell : analysis.cells()) {
    if (!selection.keeps_cell(cell.benchmark(), cell.axes)) continue;
    cells.push_back(&cell);
    for (const Sample& sample : cell.samples) {
      if (!sample.metric->spoilt || !selection.keeps(sample.description())) continue;
      const std::string& name = sample.metric->name;
      const Remark::Kind kind = contains(asked, name) ? Remark::Kind::not_judged : Remark::Kind::spoilt;
      spoilt[{kind, cell.definition->metrics.measure()}].insert(name);
    }
  }
  Remarks gaps;
  for (const auto& [why, names] : spoilt) {
    const Strings about(names.begin(), names.end());
    gaps.push_back({why.first, spoilt_by(why.second, about), about});
  }
  for (const std::string& name : asked) {
    if (std::string why = why_no_verdict(name, cells); !why.empty())
      gaps.push_back({Remark::Kind::not_judged, std::move(why), {name}});
  }
  return gaps;
}

}  // namespace furlong
