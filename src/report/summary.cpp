#include "report/summary.hpp"

#include "report/gate_formats.hpp"
#include "report/wording.hpp"

namespace furlong {

namespace {

Paragraph headline_without_gate(const Summary& summary, const Report& report) {
  std::string text = fmt::format("{}, {} failed.", counted(report.runs(), "run"),
                                 report.failures.empty() ? "none" : std::to_string(report.failures.size()));
  if (summary.regressions.size() + summary.improvements.size() + summary.others.size() > 0) {
    text = fmt::format("No verdict, as the runs were not paired. As logged, {} worse and {} better. {}",
                       summary.regressions.size(), summary.improvements.size(), text);
  } else if (!summary.overview.rankings.empty()) {
    text = ranking_headline(summary.overview.rankings.front(), summary.presentation) + ' ' + text;
  }
  return {text, Tone::plain};
}

}  // namespace

Summary summarise(const Report& report, const Selection& selection, const GateOptions& options,
                  const Presentation& presentation, const std::optional<std::string>& by) {
  Summary summary{{}, presentation};
  // With nothing to judge, a report shows the results all the same.
  GateResult result = judge_gate(*report.analysis, selection, options);
  if (Gate* gate = std::get_if<Gate>(&result)) summary.gate = std::move(*gate);
  const std::vector<const Comparison*> comparisons =
      summary.gate ? summary.gate->comparisons : worst_first(*report.analysis, selection);
  for (const Comparison* comparison : comparisons) {
    switch (comparison->judgement.verdict) {
      case Verdict::worse: summary.regressions.push_back(comparison); break;
      case Verdict::better: summary.improvements.push_back(comparison); break;
      default: summary.others.push_back(comparison);
    }
  }
  std::ranges::reverse(summary.improvements);
  const bool has_many_sides =
      std::ranges::any_of(report.tables, [](const Table& table) { return table.columns.size() > 2; });
  if (!summary.gate || has_many_sides) summary.overview = make_overview(report, by);
  summary.headline = summary.gate ? gate_headline(*summary.gate) : headline_without_gate(summary, report);
  return summary;
}

}  // namespace furlong
