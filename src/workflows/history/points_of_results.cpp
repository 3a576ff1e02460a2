#include "workflows/history/points_of_results.hpp"

#include "gate/gate.hpp"
#include "provenance/fingerprint.hpp"
#include "workflows/history/files/records.hpp"
#include "workflows/history/followed.hpp"

namespace furlong {
namespace {

/// By their benchmark, the series of the last point before that time that has any of it.
std::map<std::string, std::vector<const SeriesName*>> last_series(const History& history, const std::string& testbed,
                                                                  int64_t before_ms) {
  std::map<std::string, std::vector<const SeriesName*>> last;
  for (const HistoryPoint& point : history.points | std::views::reverse) {
    if (!point.was_measured() || point.measured_ms >= before_ms) continue;
    std::map<std::string, std::vector<const SeriesName*>> own;
    for (const HistoryValue& value : point.values) {
      const SeriesName& name = history.series[value.series];
      if (name.keys.get(testbed_key) == testbed && !last.contains(name.benchmark)) own[name.benchmark].push_back(&name);
    }
    last.merge(own);
  }
  return last;
}

/// The campaign decides which cells there are, so only a series of one of its cells can vanish.
Strings vanished_results(const Analysis& analysis, const Selection& selection, const History& history,
                         const std::string& testbed, int64_t measured_ms) {
  std::map<std::string, std::vector<const SeriesName*>> last = last_series(history, testbed, measured_ms);
  std::set<std::string> given;
  for (const Sample& sample : analysis.samples()) {
    SeriesName name = series_of(sample, testbed);
    name.keys = redacted(name.keys);
    if (sample.value) given.insert(name.identity());
  }
  for (auto& [benchmark, series] : last)
    std::erase_if(series, [&](const SeriesName* name) { return given.contains(name->identity()); });
  Strings vanished;
  for (const CellSummary& cell : analysis.cells()) {
    const Keys axes = redacted(cell.axes.without({cell.definition->axis_of_revisions}));
    for (const SeriesName* name : last[cell.benchmark()]) {
      const auto allows = [&](const AcceptRule& rule) { return rule.allows_missing(name->all_keys()); };
      if (cell.failures().empty() && name->keys.includes(axes) && selection.keeps(name->all_keys()) &&
          std::ranges::none_of(cell.definition->accept_rules, allows))
        add_once(vanished, cell_label(name->benchmark, name->keys) + ' ' + name->metric);
    }
  }
  return vanished;
}

}  // namespace

PointsOfResults points_of_results(const Store& store, const Selection& selection, const OpenHistory& open,
                                  const std::string& testbed, const std::optional<std::string>& commit) {
  PointsOfResults found;
  SeriesList list(found.added.series);
  std::map<std::string, HistoryPoint> points;
  const Analysis analysis(store.results(), {.all_metrics = true, .contests = false});
  if (const std::string objection = judge_gate(store, analysis, selection, {}).objection(); !objection.empty())
    fail("nothing was recorded. {}", objection);
  int64_t measured_ms = 0;
  for (const Sample& sample : analysis.samples()) {
    if (!is_followed(sample, selection)) continue;
    const RunSummary& run = sample.cell->last_shown();
    // Uncommitted changes are of no commit.
    const CommitLabel label = CommitLabel::parse(run.context->commit);
    const std::string hash = label.dirty ? "" : label.commit;
    if (hash.empty() && !sample.cell->definition->axis_of_revisions.empty()) continue;
    if (!sample.cell->definition->axis_of_revisions.empty() &&
        Fingerprint{store.fingerprint_parts(sample.cell->details().fingerprint)}.is_of_incremental_build())
      fail("nothing was recorded, as {} is of an incremental build; repeat the diff without --incremental",
           sample.cell->label());
    HistoryPoint& point = points[hash];
    point.commit.hash = hash;
    point.measured_ms = std::max(point.measured_ms, run.started_ms);
    point.machine = machine_of(analysis.results(), run);
    point.values.push_back({list.place_of(series_of(sample, testbed)), sample.value.value_or(0)});
    measured_ms = std::max(measured_ms, run.started_ms);
  }
  for (auto& [hash, point] : points) {
    point.commit = open.commit_named(commit.value_or(hash));
    if (point.commit.date_ms == 0) point.commit.date_ms = point.measured_ms;
    found.added.points.push_back(std::move(point));
  }
  for (const CellSummary& cell : analysis.cells()) {
    if (!cell.failures().empty() && selection.keeps_cell(cell.benchmark(), cell.axes))
      found.failures.push_back(last_failure_text(cell));
  }
  const Strings vanished = vanished_results(analysis, selection, open.history, testbed, measured_ms);
  if (!vanished.empty()) {
    found.failures.push_back(
        fmt::format("these results lack {}, which the point before them has; if that is intended, "
                    "list it under 'accept', or leave it out with --except",
                    join_some(vanished, 3)));
  }
  return found;
}

}  // namespace furlong
