#include "workflows/report/stored_report.hpp"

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

Results results_for(const Store& store, const ReportRequest& request, const std::shared_ptr<InputCheck>& inputs) {
  Results results =
      without_changed_runs(store.results().with_threshold(request.threshold), inputs, request.shows_older_values);
  if (request.against) return set_against(store, std::move(results), *request.against);
  return request.shows_older_values ? with_older_runs(store, std::move(results)) : results;
}

}  // namespace

StoredReport::StoredReport(const Store& store, ReportRequest asked)
    : request(std::move(asked)),
      names_facts(names_any_fact(store, request)),
      inputs(std::make_shared<InputCheck>(store)),
      analysis(results_for(store, request, inputs),
               request.makes_page ? Scope::everything(request.baseline)
                                  : Scope{request.baseline, request.selection.mentions(metric_key), names_facts}) {
  // With every run failed there are no output keys to check against, and the failures should still be listed.
  if ((request.selection.empty() && !request.by) || (!analysis.has_values() && !request.is_selection_typed)) return;
  Strings axes = store.axes();
  if (request.against) axes.push_back(analysis.results().period_key);
  Strings others = store.output_keys();
  for (const std::string& fact : names_facts ? analysis.fact_names() : Strings{}) {
    if (!contains(axes, fact) && fact != status_key) add_once(others, fact);
  }
  request.selection.resolve(axes, others);
  append(others, axes);
  if (request.by && !contains(others, *request.by) && *request.by != benchmark_key)
    fail("--by: there is no key '{}'; {}", *request.by, suggest(*request.by, others));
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
  for (const Sample& sample : analysis.samples()) strike(sample.output_keys.with(sample.facts));
  return unknown;
}

Document StoredReport::document() const {
  constexpr size_t many_rows = 20;
  constexpr size_t most_ranks = 20;
  const Report report = make_report(analysis, request.selection, request.layout);
  const Presentation& presentation = request.presentation;
  size_t rows = 0;
  for (const Table& table : report.tables) rows += table.rows.size();
  Document document;
  if (rows >= many_rows) document = summary_document(make_summary(report, request.by), presentation, most_ranks);
  if (!presentation.description.empty()) document.insert(document.begin(), Paragraph{presentation.description});
  if (!presentation.title.empty()) document.insert(document.begin(), Paragraph{presentation.title, Tone::strong});
  std::ranges::move(
      presentation.labels.empty() ? report_document(report) : report_document(presentation.applied_to(report)),
      std::back_inserter(document));
  return document;
}

Document StoredReport::summary(const Report& report) const {
  const Summary summary = make_summary(report, request.by);
  Document document = summary_document(summary, request.presentation);
  if (summary.rankings.empty()) {
    document.emplace_back(
        Paragraph{"Nothing is ranked, as no two columns have values of a judged metric in one row; name the rivals "
                  "with --cols."});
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
