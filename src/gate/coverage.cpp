#include "gate/checks.hpp"

namespace furlong {
namespace {

/// Why a selected variant got no verdict; absent if the campaign asks for none.
std::optional<Remark::Kind> why_unjudged(const CellSummary& cell, const Selection& selection) {
  bool is_compared = cell.baseline != nullptr && cell.baseline->shown > 0 && cell.shown > 0;
  bool wants_verdict = cell.shown == 0;
  for (const Sample& sample : cell.samples) {
    is_compared |= sample.change != nullptr;
    if (!selection.keeps(sample.description())) continue;
    wants_verdict |= sample.metric->judged || cell.definition->metrics.lacks_direction(*sample.metric);
  }
  if (!wants_verdict) return std::nullopt;
  return is_compared ? Remark::Kind::nothing_judged : Remark::Kind::no_baseline;
}

Remark unjudged_gap(Remark::Kind kind, const Strings& cells) {
  const std::string names = join_some(cells, 3);
  if (kind == Remark::Kind::no_baseline) {
    return {
        kind,
        fmt::format("No baseline to judge {} against. Add a baseline, or leave those cells out with --except.", names),
        cells};
  }
  return {kind,
          fmt::format("Nothing was judged in {}, as no metric with a direction has values on both sides. Set 'better' "
                      "under 'metrics' and run again, or leave those cells out with --except.",
                      names),
          cells};
}

}  // namespace

Remarks cover_cells(Gate& gate, const Analysis& analysis, const Selection& selection, const Cells& limited,
                    const Cells& passed_over) {
  // Each of these is by the position of a cell.
  std::vector<bool> judged(analysis.cells().size());
  std::vector<bool> is_in_other_gap(judged.size());
  std::vector<bool> involved(judged.size());
  for (const CellSummary* cell : limited) judged[cell->position] = true;
  for (const Comparison* comparison : gate.comparisons) judged[comparison->variant->cell->position] = true;
  for (const GateFailure& failure : gate.failures) judged[failure.cell->position] = true;
  for (const CellSummary* cell : passed_over) is_in_other_gap[cell->position] = true;
  for (const CellSummary* cell : compared_cells(analysis, selection)) involved[cell->position] = true;
  gate.judged = std::ranges::count(judged, true);

  Cells all;
  Cells variants;
  Cells with_verdicts;
  std::map<Remark::Kind, Strings> unjudged;
  for (const CellSummary& cell : analysis.cells()) {
    const bool selected = is_selected(cell, selection);
    if (selected || involved[cell.position]) all.push_back(&cell);
    gate.variants += cell.is_baseline ? 0 : 1;
    if (cell.is_baseline || !selected) continue;
    variants.push_back(&cell);
    if (judged[cell.position]) {
      if (!analysis.baseline(*cell.definition).empty()) with_verdicts.push_back(&cell);
    } else if (!is_in_other_gap[cell.position] && (cell.baseline == nullptr || cell.baseline->shown > 0)) {
      if (const auto kind = why_unjudged(cell, selection)) unjudged[*kind].push_back(cell.label());
    }
  }
  Remarks gaps;
  for (const auto& [kind, cells] : unjudged) gaps.push_back(unjudged_gap(kind, cells));
  for (const Remarks& found :
       {baseline_gaps(analysis, selection, gate.new_cells), resource_gaps(variants, selection),
        direction_gaps(variants, selection), new_rows_gap(with_verdicts, selection), unmeasured_gaps(all, selection),
        retries_gap(all), kept_gap(all), imports_gap(all), excluded_gap(analysis, selection)})
    gaps += found;
  return gaps;
}

}  // namespace furlong
