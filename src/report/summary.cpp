#include "report/summary.hpp"

#include "report/gate_formats.hpp"
#include "report/wording.hpp"

namespace furlong {

namespace {

void tally(std::vector<Summary::Tally>& tallies, const Keys& column) {
  auto found = std::ranges::find(tallies, column, &Summary::Tally::column);
  if (found == tallies.end()) found = tallies.insert(found, {column, keys_label(column)});
  ++found->count;
}

void count_wins_and_failures(Summary& summary, const Report& report) {
  Strings column_keys;
  for (const Table& table : report.tables) {
    for (const std::string& key : table.column_keys) add_once(column_keys, key);
    for (const TableRow& row : table.rows) {
      if (row.lead.kind == Lead::Kind::none || !row.entries[row.lead.columns.front()].sample->metric->judged) continue;
      ++summary.contests;
      if (row.lead.kind == Lead::Kind::winner) tally(summary.wins, table.columns[row.lead.columns.front()].keys);
    }
  }
  for (const CellResult* cell : report.cells) {
    if (!cell->failures.empty()) {
      tally(summary.failed_cells[cell->failures.back()->status], cell->keys().only(column_keys));
    }
  }
  std::ranges::stable_sort(summary.wins, std::greater(), &Summary::Tally::count);
  for (auto& [status, tallies] : summary.failed_cells) {
    std::ranges::stable_sort(tallies, std::greater(), &Summary::Tally::count);
  }
}

Paragraph headline_without_gate(const Summary& summary, const Report& report) {
  std::string text = fmt::format("{}, {} failed.", counted(report.runs(), "run"),
                                 report.failures.empty() ? "none" : std::to_string(report.failures.size()));
  if (!summary.wins.empty()) {
    text = fmt::format("{} wins {} of {}. {}", summary.wins.front().label, summary.wins.front().count,
                       counted(summary.contests, "row"), text);
  } else if (summary.regressions.size() + summary.improvements.size() + summary.others.size() > 0) {
    text = fmt::format("No verdict, as the runs were not paired. As logged, {} worse and {} better. {}",
                       summary.regressions.size(), summary.improvements.size(), text);
  }
  return {text, Tone::plain};
}

}  // namespace

Summary summarise(const Report& report, const Selection& selection, const GateOptions& options) {
  Summary summary;
  count_wins_and_failures(summary, report);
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
  summary.headline = summary.gate ? gate_headline(*summary.gate) : headline_without_gate(summary, report);
  return summary;
}

}  // namespace furlong
