// Who wins a row.

#include "analysis/table.hpp"

namespace furlong {
namespace {

/// The columns that have a value, the best first.
std::vector<size_t> ranking(const TableRow& row) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < row.entries.size(); ++i) {
    if (row.entries[i].value()) columns.push_back(i);
  }
  if (columns.empty()) return columns;
  const Metric& metric = *row.entries[columns.front()].sample->metric;
  const auto is_alike = [&](size_t i) { return row.entries[i].sample->metric->is_like(metric); };
  if (metric.better == Better::neither || !std::ranges::all_of(columns, is_alike)) return {};
  std::ranges::stable_sort(columns, {}, [&](size_t i) {
    return row.entries[i].value().value_or(0) * (metric.better == Better::lower ? 1 : -1);
  });
  return columns;
}

/// Absent unless all the columns are variants of one group that met in rounds.
std::optional<Lead> paired_lead(const TableRow& row, const std::vector<size_t>& ranked, const Analysis& analysis) {
  const Sample& best = *row.entries[ranked.front()].sample;
  const Contest* contest = best.cell->group->contest.get();
  const Contest::Series* series =
      contest != nullptr ? contest->series_of(best.metric->name, best.output_keys) : nullptr;
  if (series == nullptr) return std::nullopt;
  std::vector<bool> present(series->values.size());
  std::map<size_t, size_t> variants;  // by column
  for (const size_t column : ranked) {
    const Sample& sample = *row.entries[column].sample;
    const std::optional<size_t> variant = contest->variant_of(sample.cell->axes);
    const bool is_rival = sample.cell->group == best.cell->group && sample.output_keys == best.output_keys;
    if (!is_rival || !variant || series->values[*variant].empty()) return std::nullopt;
    present[variants[column] = *variant] = true;
  }
  const Leaders leaders = contest->leaders(*series, present, analysis.comparison_count());
  Lead lead{.kind = Lead::Kind::tie, .paired = true, .settled = leaders.settled};
  std::ranges::copy_if(ranked, std::back_inserter(lead.columns),
                       [&](size_t column) { return contains(leaders.unbeaten, variants[column]); });
  if (lead.columns.empty()) lead.columns = ranked;  // each was beaten by another, in a circle
  // More rounds must not say less than one, so a clear lead stays a lead until it is proven.
  const Sample& ahead = *row.entries[lead.columns.front()].sample;
  const auto is_near = [&](size_t column) { return !differ_clearly(ahead, *row.entries[column].sample); };
  if (!leaders.settled && std::ranges::count_if(lead.columns, is_near) == 1) lead.columns.resize(1);
  if (lead.columns.size() == 1) lead.kind = leaders.has_winner ? Lead::Kind::winner : Lead::Kind::leader;
  const size_t first = lead.columns.front();
  const size_t second = lead.columns.size() > 1 ? lead.columns[1] : ranked[ranked.front() == first ? 1 : 0];
  lead.evidence = analysis.between(*row.entries[first].sample, *row.entries[second].sample).judgement;
  if (lead.evidence->ratio) lead.margin = relative_gap(*lead.evidence->ratio, 1);
  return lead;
}

Lead logged_lead(const TableRow& row, const std::vector<size_t>& ranked) {
  const Sample& first = *row.entries[ranked.front()].sample;
  Lead lead{.kind = Lead::Kind::winner, .columns = {ranked.front()}};
  lead.margin = relative_gap(first.value.value_or(0), row.entries[ranked[1]].value().value_or(0));
  for (const size_t column : ranked) {
    if (column != ranked.front() && !differ_clearly(first, *row.entries[column].sample)) lead.columns.push_back(column);
  }
  const bool has_spreads = first.metric->exact || (first.knows_spread && row.entries[ranked[1]].sample->knows_spread);
  const bool timed_out = std::ranges::count(first.cell->failures(), status::timeout, &Run::status) > 0;
  if (!has_spreads || timed_out) lead.kind = Lead::Kind::leader;
  if (lead.columns.size() > 1) lead.kind = Lead::Kind::tie;
  return lead;
}

/// Nobody wins where no rival ran, or where one finished this row with a better value before it failed.
bool is_no_contest(const TableRow& row, const std::vector<size_t>& ranked) {
  const Sample& first = *row.entries[ranked.front()].sample;
  const auto outdoes_first = [&](const Entry& entry) {
    return entry.unfinished != nullptr &&
           (ranked.size() == 1 || compare_as_logged(first, *entry.unfinished).worsening() < 0);
  };
  const auto ran = std::ranges::count_if(row.entries, [](const Entry& entry) { return entry.cell != nullptr; });
  return ran == 1 || std::ranges::any_of(row.entries, outdoes_first);
}

std::optional<std::string> likely_rivals(const Analysis& analysis, const Selection& selection, const Layout& layout) {
  constexpr size_t most_rivals = 24;
  if (layout.columns) return std::nullopt;
  std::map<std::string, std::set<std::string>> values;
  for (const CellSummary& cell : analysis.cells()) {
    if (!analysis.compared_keys(*cell.definition).empty()) return std::nullopt;
    if (!selection.keeps_cell(cell.benchmark(), cell.axes)) continue;
    for (const auto& [axis, value] : cell.axes) values[axis].insert(value);
  }
  Strings axes = analysis.axes();
  std::erase_if(axes, [&](const std::string& axis) { return values[axis].size() < 2; });
  std::optional<std::string> rivals;
  // The first axis is what is measured, such as the model, and one of numbers is a size or a setting.
  for (const std::string& axis : axes | std::views::drop(1)) {
    const bool is_placed =
        contains(layout.rows.value_or(Strings{}), axis) || contains(layout.tables.value_or(Strings{}), axis);
    const bool is_numeric =
        std::ranges::all_of(values[axis], [](const std::string& value) { return key_number(value).has_value(); });
    const bool is_series = std::ranges::any_of(analysis.results().benchmarks, [&](const BenchmarkInfo& each) {
      return each.is_in_commit_order && each.axis_of_revisions == axis;
    });
    if (is_placed || is_numeric || is_series || values[axis].size() > most_rivals) continue;
    if (!rivals || values[axis].size() > values[*rivals].size()) rivals = axis;
  }
  return rivals;
}

}  // namespace

void find_leads(Table& table, const Analysis& analysis) {
  if (!table.has_rivals) return;
  for (TableRow& row : table.rows) {
    const std::vector<size_t> ranked = ranking(row);
    if (ranked.empty() || !analysis.baseline(*row.entries[ranked.front()].cell->definition).empty()) continue;
    table.competes = true;
    if (is_no_contest(row, ranked)) continue;
    if (ranked.size() == 1) {
      row.lead = {Lead::Kind::sole, ranked};
    } else if (std::optional<Lead> lead = paired_lead(row, ranked, analysis)) {
      row.lead = std::move(*lead);
    } else {
      row.lead = logged_lead(row, ranked);
    }
  }
}

Report report_with_rivals(const Analysis& analysis, const Selection& selection, Layout layout) {
  const std::optional<std::string> rivals = likely_rivals(analysis, selection, layout);
  if (rivals) layout.columns = {*rivals};
  Report report = make_report(analysis, selection, layout);
  report.guessed_rivals = rivals.value_or("");
  return report;
}

}  // namespace furlong
