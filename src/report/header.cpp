#include "report/header.hpp"

#include "report/gate_formats.hpp"

namespace furlong {

namespace {

Paragraph headline_without_gate(ReportHeader& header, const Report& report) {
  std::string text = runs_text(report) + '.';
  if (header.regressions.size() + header.improvements.size() + header.others.size() > 0) {
    text = fmt::format("No verdict, as the runs were not paired. As logged, {} worse and {} better. {}",
                       header.regressions.size(), header.improvements.size(), text);
  } else if (!header.summary.rankings.empty()) {
    text = ranking_headline(header.summary.rankings.front(), header.presentation) + ' ' + text;
    header.headline_has_ranking = true;
  }
  return {text, Tone::plain};
}

}  // namespace

ReportHeader header_of(const Report& report, const Selection& selection, const Gate& gate,
                       const Presentation& presentation, const std::optional<std::string>& by) {
  ReportHeader header{.headline = {}, .presentation = presentation};
  // With nothing to judge, a report shows the results all the same.
  if (gate.refusal.empty()) header.gate = &gate;
  const std::vector<const Comparison*> comparisons =
      header.gate != nullptr ? header.gate->comparisons : worst_first(*report.analysis, selection);
  for (const Comparison* comparison : comparisons) {
    switch (comparison->judgement.verdict) {
      case Verdict::worse: header.regressions.push_back(comparison); break;
      case Verdict::better: header.improvements.push_back(comparison); break;
      default: header.others.push_back(comparison);
    }
  }
  std::ranges::reverse(header.improvements);
  const bool has_many_sides =
      std::ranges::any_of(report.tables, [](const Table& table) { return table.columns.size() > 2; });
  if (header.gate == nullptr || has_many_sides) header.summary = make_summary(report, by);
  header.headline = header.gate != nullptr ? gate_headline(*header.gate) : headline_without_gate(header, report);
  return header;
}

}  // namespace furlong
