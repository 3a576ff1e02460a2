#include "cli/reporting.hpp"

#include "cli/console.hpp"
#include "gate/code_gaps.hpp"
#include "pictures/pictures.hpp"
#include "report/gate_formats.hpp"
#include "report/header.hpp"
#include "report/tables.hpp"

namespace furlong {
namespace {

/// Its tables no longer fit on a screen.
bool is_long(const Report& report) {
  constexpr size_t many_rows = 20;
  size_t rows = 0;
  for (const Table& table : report.tables) rows += table.rows.size();
  return rows >= many_rows;
}

Document text_report(const Report& report, const ReportRequest& request) {
  constexpr size_t most_ranks = 20;
  Document document;
  if (is_long(report)) document = summary_document(make_summary(report, request.by), request.presentation, most_ranks);
  const Presentation& presentation = request.presentation;
  if (!presentation.description.empty()) document.insert(document.begin(), Paragraph{presentation.description});
  if (!presentation.title.empty()) document.insert(document.begin(), Paragraph{presentation.title, Tone::strong});
  std::ranges::move(
      presentation.labels.empty() ? report_document(report) : report_document(presentation.applied_to(report)),
      std::back_inserter(document));
  return document;
}

}  // namespace

void write_pictures(const Analysis& analysis, const Selection& selection, const Path& folder,
                    const GateOptions& options, const ReportRequest* request) {
  const Report report = report_with_rivals(analysis, selection, request != nullptr ? request->layout : Layout{});
  const ReportHeader header = request != nullptr
                                  ? header_of(report, selection, options, request->presentation, request->by)
                                  : header_of(report, selection, options);
  for (const std::string& warning : write_picture_set(report, header, selection, folder)) tell_warning(warning);
  tell_line(fmt::format("wrote the pictures and the page {}", short_path(folder / "index.html")));
}

void print_report(const Store& store, const Arguments& arguments, const Selection& given) {
  const ReportRequest request(store, arguments, given, true);
  const Selection& selection = request.selection;
  const std::string format = request.settings.text("format", "text");
  const bool shows_gate = request.makes_page() || format == "github";
  const Analysis analysis(
      request.results, request.baseline,
      shows_gate || selection.asks_for(metric_key) ? Compared::all_metrics : Compared::shown_metrics);
  GateOptions gate;
  if (shows_gate && !arguments.has("against")) gate.gaps = code_gaps(store, request.results, selection);
  if (request.settings.has("outdir"))
    write_pictures(analysis, selection, request.settings.text("outdir"), gate, &request);
  const bool is_picture = format == "html" || format == "heatmap";
  const Report report = is_picture ? report_with_rivals(analysis, selection, request.layout)
                                   : make_report(analysis, selection, request.layout);
  const auto header = [&] { return header_of(report, selection, gate, request.presentation, request.by); };
  if (format == "csv") {
    print(report_csv(report));
    Document remarks;
    add_failures(remarks, report);
    add_remarks(remarks, {}, report.warnings);
    tell(to_text(remarks, terminal_of(2)));
  } else if (format == "json") {
    print(report_json(report));
  } else if (format == "html") {
    print(html_page(report, header(), selection));
  } else if (format == "github") {
    print(github_comment(report, header()));
  } else if (format == "heatmap") {
    const Report labelled = request.presentation.applied_to(report);
    Document document = compact_heatmap(make_heatmap(labelled), terminal_of(1).width);
    if (document.empty()) add_failures(document, report);
    add_remarks(document, report.notes, report.warnings);
    print(document);
  } else {
    print(text_report(report, request), format);
  }
}

Options gate_options() {
  return {{"format", "text|md|github|json|junit", "The form of the verdicts"},
          {"strict", "",
           "Exit 3 unless everything was judged, and every regression as large as the threshold is ruled out"},
          {"unpaired", "", "Also judge results that were not paired, which noise can fool"}};
}

void print_gate(const Gate& gate, const Arguments& arguments) {
  const std::string format = arguments.text("format", "text");
  if (format == "json" || format == "junit") {
    print(format == "json" ? gate_json(gate) : gate_junit(gate));
    for (const std::string& warning : with_gaps(gate, gate.warnings, Remark::warning)) tell_warning(warning);
  } else {
    print(gate_document(gate), format == "text" ? "text" : "md");
  }
}

int print_gate(const Analysis& analysis, const Selection& selection, const Arguments& arguments,
               const GateOptions& options, const std::function<void()>& slow_work) {
  const GateResult result = judge_gate(analysis, selection, options);
  if (const auto* nothing = std::get_if<NothingToJudge>(&result)) {
    slow_work();
    fail("{}", nothing->reason);
  }
  const Gate& gate = std::get<Gate>(result);
  if (arguments.text("format") == "github") {
    const Report report = make_report(analysis, selection, {});
    print(github_comment(report, header_of(report, selection, options)));
  } else {
    print_gate(gate, arguments);
  }
  flush_results();
  slow_work();
  return static_cast<int>(gate.outcome);
}

}  // namespace furlong
