#include "workflows/report/stored_report.hpp"

#include "analysis/best_of.hpp"
#include "report/change_lines.hpp"
#include "report/summary.hpp"
#include "report/tables.hpp"
#include "store/earlier_results.hpp"

namespace furlong {
namespace {

bool names_any_fact(const Store& store, const ReportRequest& request) {
  Strings named = request.selection.keys();
  for (const std::optional<Strings>& part : {request.layout.rows, request.layout.columns, request.layout.tables})
    std::ranges::copy(part.value_or(Strings{}), std::back_inserter(named));
  if (request.by) named.push_back(*request.by);
  if (named.empty()) return false;
  const Strings axes = store.axes();
  const Strings others = store.output_keys();
  return std::ranges::any_of(named, [&](const std::string& key) {
    return !contains(axes, key) && !contains(others, key) && key != metric_key && key != benchmark_key;
  });
}

Results stored_results(const Store& store, const ReportRequest& request, const std::shared_ptr<InputCheck>& inputs) {
  Results results =
      without_changed_runs(store.results().with_threshold(request.threshold), inputs, request.shows_older_values);
  if (request.against) return set_against(store, std::move(results), *request.against);
  return request.shows_older_values ? with_older_runs(store, std::move(results)) : results;
}

void resolve_keys(ReportRequest& request, const Store& store, const Analysis& analysis, bool names_facts) {
  // With every run failed there are no output keys to check against, and the failures should still be listed.
  if ((request.selection.empty() && !request.by) || (!analysis.has_values() && !request.is_selection_typed)) return;
  Strings axes = store.axes();
  if (request.against) axes.push_back(analysis.results().period_key);
  Strings others = store.output_keys();
  for (const std::string& fact : names_facts ? analysis.fact_names() : Strings{}) {
    if (!contains(axes, fact) && fact != status_key && fact != mark_key) add_once(others, fact);
  }
  request.selection.resolve(axes, others);
  append(others, axes);
  if (request.by && !contains(others, *request.by) && *request.by != benchmark_key)
    fail("--by: there is no key '{}'; {}", *request.by, suggest(*request.by, others));
}

/// Under `--best-of` the selection is applied to the choice, and the request is left without it.
Results results_for(const Store& store, ReportRequest& request, const std::shared_ptr<InputCheck>& inputs,
                    bool names_facts) {
  Results results = stored_results(store, request, inputs);
  if (request.best_of.empty()) return results;
  const Analysis all(with_final_rounds(std::move(results)),
                     {.all_metrics = true, .facts = names_facts, .contests = false});
  Strings known = all.axes();
  append(known, all.output_keys());
  for (const std::string& key : request.best_of) {
    if (!contains(known, key) && all.has_values())
      fail("--best-of: there is no key '{}'; {}", key, suggest(key, known));
    if (request.baseline.has(key) || request.by == key)
      fail(
          "--best-of {0} leaves one {0} for each variant, so --baseline and --by cannot name it; leave one of them out",
          key);
    for (std::optional<Strings>* part : {&request.layout.rows, &request.layout.columns, &request.layout.tables}) {
      if (*part) std::erase(**part, key);
    }
  }
  resolve_keys(request, store, all, names_facts);
  results = best_of(all, request.best_of, request.selection);
  request.selection = request.selection.of_metrics();
  return results;
}

/// For a report that does not fit on a screen.
std::string way_to_a_part(const Report& report) {
  const auto table = std::ranges::find_if(report.tables, [](const Table& each) { return !each.row_keys.empty(); });
  const Keys first = table == report.tables.end() ? Keys{} : table->rows.front().keys.only({table->row_keys.front()});
  return fmt::format("--only {} shows a part, and --format html makes a page with filters.",
                     first.empty() ? "KEY=VALUE" : first.text());
}

/// In place of the tables.
Document abridged(const Report& report, const Summary& summary, size_t rows, size_t width) {
  constexpr size_t most_changes = 20;
  Document document;
  std::vector<const Comparison*> changes = filtered(summary.changes, [](const Comparison* each) {
    return each->judgement.verdict == Verdict::worse || each->judgement.verdict == Verdict::better;
  });
  std::ranges::stable_sort(changes, std::greater(), &Comparison::worsening);
  if (changes.size() > most_changes)
    document.emplace_back(Heading{fmt::format("The worst {} of {} changes", most_changes, changes.size())});
  changes.resize(std::min(changes.size(), most_changes));
  append(document, comparisons_document(changes, false, width));
  if (!report.failures.empty()) {
    document.emplace_back(Paragraph{fmt::format("{} of {} failed; 'furlong logs --failed' shows why.",
                                                report.failures.size(), counted(report.runs(), "run")),
                                    Tone::warning});
  }
  add_remarks(document, remarks_on(report));
  document.emplace_back(Paragraph{fmt::format(
      "The tables have {}, too many values for a terminal. 'furlong report --format md' prints them all, {}",
      counted(rows, "row"), way_to_a_part(report))});
  return document;
}

}  // namespace

StoredReport::StoredReport(const Store& store, ReportRequest asked)
    : request(std::move(asked)),
      names_facts(names_any_fact(store, request)),
      inputs(std::make_shared<InputCheck>(store)),
      analysis(results_for(store, request, inputs, names_facts),
               request.makes_page ? Scope::everything(request.baseline)
                                  : Scope{request.baseline, request.selection.mentions(metric_key), names_facts}) {
  if (request.best_of.empty()) resolve_keys(request, store, analysis, names_facts);
}

Strings StoredReport::unknown_labels() const {
  Strings unknown = request.presentation.labels.names();
  for (const auto& [key, values] : request.layout.order) {
    for (const std::string& value : values) add_once(unknown, key + ':' + value);
  }
  if (unknown.empty() || !analysis.has_values()) return {};
  const auto strike = [&](const Keys& keys) {
    for (const auto& [key, value] : keys) {
      std::erase(unknown, key);
      std::erase(unknown, key + ':' + value);
    }
  };
  for (const CellSummary& cell : analysis.cells()) strike(cell.keys().with(cell.definition->fields_of(cell.axes)));
  for (const CellSummary& cell : analysis.cells()) strike(cell.details().chosen);
  for (const Sample& sample : analysis.samples()) strike(sample.output_keys.with(sample.facts));
  return unknown;
}

Document StoredReport::document(size_t width) const {
  constexpr size_t many_rows = 20;
  constexpr size_t most_ranks = 20;
  constexpr size_t most_values_in_a_terminal = 300;
  const Report report = make_report(analysis, request.selection, request.layout);
  const Presentation& presentation = request.presentation;
  size_t rows = 0;
  size_t values = 0;
  for (const Table& table : report.tables) {
    rows += table.rows.size();
    values += table.rows.size() * table.columns.size();
  }
  Document document;
  if (!presentation.title.empty()) document.emplace_back(Paragraph{presentation.title, Tone::strong});
  if (!presentation.description.empty()) document.emplace_back(Paragraph{presentation.description});
  if (rows >= many_rows) {
    const Summary summary = make_summary(report, request.by);
    if (!summary.changes.empty()) document.emplace_back(Paragraph{changes_headline(summary, report), Tone::strong});
    append(document, summary_document(summary, presentation, most_ranks));
    if (width > 0 && values > most_values_in_a_terminal && summary.rankings.size() + summary.changes.size() > 0) {
      append(document, abridged(report, summary, rows, width));
      return document;
    }
    if (width > 0) document.emplace_back(Paragraph{"The tables follow. " + way_to_a_part(report), Tone::faint});
  }
  std::ranges::move(presentation.labels.empty() ? report_document(report, width)
                                                : report_document(presentation.applied_to(report), width),
                    std::back_inserter(document));
  return document;
}

Document StoredReport::summary(const Report& report) const {
  const Summary summary = make_summary(report, request.by);
  Document document = summary_document(summary, request.presentation);
  append(document, choices_document(summary, request.presentation));
  if (summary.rankings.empty() && !summary.changes.empty()) {
    document.insert(document.begin(), Paragraph{changes_headline(summary, report), Tone::strong});
  } else if (summary.rankings.empty()) {
    document.insert(document.begin(),
                    Paragraph{std::string(nothing_is_ranked) +
                              (report.is_narrowed || !analysis.has_values() ? "" : " Name the rivals with --cols.")});
  }
  if (!report.failures.empty()) {
    document.emplace_back(Paragraph{fmt::format("{} of {} failed; 'furlong report' lists them.", report.failures.size(),
                                                counted(report.runs(), "run")),
                                    Tone::warning});
  }
  add_remarks(document, remarks_on(report));
  return document;
}

}  // namespace furlong
