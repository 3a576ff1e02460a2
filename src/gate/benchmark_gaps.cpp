#include "gate/checks.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

/// The files that the change adds, and that the cell's runs or a build used.
Strings additions_used_by(const CellSummary& cell, const Differences& differences) {
  const WatchedFiles used = files_of(cell);
  return filtered(listed(std::views::keys(differences.versions)), [&](const std::string& file) {
    return differences.is_added(file) &&
           (used.contains(PathNames::of_source + '/' + file) || contains(differences.built_from, file));
  });
}

bool has_broken_baseline(const CellSummary& cell) {
  return cell.baseline != nullptr && cell.baseline->shown == 0 && !cell.baseline->runs.empty();
}

bool is_new(const CellSummary& cell, const Differences& differences) {
  if (!has_broken_baseline(cell)) return false;
  return differences.has_new_campaign ? !additions_used_by(cell, differences).empty()
                                      : contains(differences.new_cells, label_without_revision(cell));
}

}  // namespace

Remarks lacking_in_checkouts(const Store& store, const Analysis& analysis) {
  Cells broken;
  for (const CellSummary& cell : analysis.cells()) {
    if (cell.shown == 0 && !cell.runs.empty()) broken.push_back(&cell);
  }
  Strings untracked;
  for (const auto& [differences, cells] : by_campaign_of_revisions(store, broken)) {
    for (const CellSummary* cell : cells) {
      Strings missed = missed_among(differences.ignored, files_of(*cell));
      if (missed.empty() && has_broken_baseline(*cell)) missed = differences.lacking_packages;
      for (const std::string& name : missed) add_once(untracked, name);
    }
  }
  return untracked.empty() ? Remarks{} : Remarks{{Remark::Kind::lacking, advice_on_lacking(untracked)}};
}

Remarks benchmark_gaps(Gate& gate, const Differences& differences, const Cells& cells) {
  Remarks gaps = remarks_of(Remark::Kind::campaign_changed, differences.remarks);
  if (!differences.scripts.empty()) {
    gaps.push_back(
        {Remark::Kind::script_changed,
         fmt::format("The change edits {}, which the benchmark's command names. Each side used its own version.",
                     join_some(differences.scripts, 5)),
         differences.scripts});
  }
  const Cells new_cells = filtered(cells, [&](const CellSummary* cell) { return is_new(*cell, differences); });
  append(gate.new_cells, new_cells);
  Strings lacking;
  for (const CellSummary* cell : cells) {
    if (!has_broken_baseline(*cell) || contains(new_cells, cell)) continue;
    for (const std::string& file : additions_used_by(*cell, differences)) add_once(lacking, file);
  }
  if (!lacking.empty()) {
    gaps.push_back(
        {Remark::Kind::advice,
         fmt::format(
             "The base lacks {}. Make a program with 'build'. If it is a new benchmark, give it to both sides with "
             "'overlay: PATH' or --overlay PATH.",
             join_some(lacking, 3))});
  }
  if (new_cells.empty()) return gaps;
  Strings labels;
  for (const CellSummary* cell : new_cells) add_once(labels, label_without_revision(*cell));
  const Strings edited = filtered(listed(std::views::keys(differences.versions)),
                                  std::bind_front(&Differences::is_edited_source, &differences));
  gaps.push_back(
      {Remark::Kind::new_cells, fmt::format("New, so the base cannot run it: {}.", join_some(labels, 3)), labels});
  if (gate.comparisons.empty() && !edited.empty()) {
    gaps.push_back(
        {Remark::Kind::nothing_judged,
         fmt::format("The change also edits {}, and nothing judged that. Add the benchmark in a change of its own, or "
                     "give it to both sides with 'overlay: PATH'.",
                     join_some(edited, 3)),
         edited});
  }
  return gaps;
}

}  // namespace furlong
