#include "cli/reporting.hpp"

#include "cli/console.hpp"
#include "pictures/pictures.hpp"
#include "process/interrupt.hpp"
#include "report/gate_formats.hpp"
#include "report/tables.hpp"

namespace furlong {

void write_pictures(const Analysis& analysis, const Gate& gate, const ReportRequest& request, const Path& folder) {
  const Report report = report_with_rivals(analysis, request.selection, request.layout);
  const ReportHeader header = header_of(report, request.selection, gate, request.presentation, request.by);
  std::ranges::for_each(write_picture_set(report, header, request.selection, folder), tell_warning);
  tell_line(fmt::format("wrote the pictures and the page {}", short_path(folder / "index.html")));
}

Remarks tell_objections_to_tables(const Store& store, const StoredReport& stored) {
  Remarks objections = objections_to_revisions(store, stored.analysis, stored.request.selection);
  if (!objections.empty())
    tell_error("the revisions did not each run their own code, so there is no table; 'furlong export' has the runs.\n" +
               join(warnings_in(objections), "\n"));
  return objections;
}

Remarks print_report(const Store& store, const Arguments& arguments, const Selection& given) {
  const Arguments settings = arguments.with_defaults(store.setting("report"), report_options());
  const std::string format = settings.text("format", "text");
  ReportRequest asked = report_request(store, arguments, given);
  asked.makes_page = settings.has("outdir") || format == "html";
  asked.shows_older_values = format == "text" || format == "md";
  const StoredReport stored(store, std::move(asked));
  warn_about(stored);
  const ReportRequest& request = stored.request;
  const Selection& selection = request.selection;
  // A verdict on the chosen cells alone would pass what the others fail.
  const bool is_judged = request.best_of.empty() && (request.makes_page || format == "github");
  const Gate gate = is_judged ? judge_gate(store, stored.analysis, selection, {}) : Gate{.refusal = "not judged"};
  if (settings.has("outdir")) write_pictures(stored.analysis, gate, request, settings.text("outdir"));
  const bool opens_with_verdict = is_judged && (format == "html" || format == "github");
  Remarks objections = opens_with_verdict ? Remarks{} : tell_objections_to_tables(store, stored);
  if (!objections.empty()) return objections;
  if (request.shows_older_values) {
    print(stored.document(width_for(format)), format);
    return {};
  }

  const bool is_picture = format == "html" || format == "heatmap";
  const Report report = is_picture ? report_with_rivals(stored.analysis, selection, request.layout)
                                   : make_report(stored.analysis, selection, request.layout);
  const auto header = [&] { return header_of(report, selection, gate, request.presentation, request.by); };
  if (format == "csv") {
    print(report_csv(report));
    Document doubts;
    add_failures(doubts, report);
    add_remarks(doubts, without_notes(remarks_on(report)));
    tell(to_text(doubts, terminal_of(2)));
  } else if (format == "json") {
    print(report_json(report));
  } else if (format == "html") {
    print(html_page(report, header(), selection));
  } else if (format == "github") {
    print(github_comment(report, header()));
  } else {
    Document document = compact_heatmap(make_heatmap(request.presentation.applied_to(report)), terminal_of(1).width);
    if (document.empty()) add_failures(document, report);
    add_remarks(document, remarks_on(report));
    print(document);
  }
  return {};
}

Options gate_options() {
  return {{"format", "text|md|github|json|junit", "The form of the verdicts"},
          {"strict", "", "Exit 3 unless every regression as large as the threshold is ruled out"},
          {"unpaired", "", "Also judge results that were not paired, which noise can fool"}};
}

ExitStatus with_errors_in_comment(const Arguments& arguments, const std::function<ExitStatus()>& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (arguments.text("format") == "github") print(comment_without_verdict(error.what()));
    flush_results();
    throw;
  }
}

GateOptions gate_options_of(const Arguments& arguments) {
  return {
      .strict = arguments.has("strict"), .unpaired = arguments.has("unpaired"), .also_judged = arguments.all("judge")};
}

void print_gate(const Gate& gate, const Arguments& arguments) {
  const std::string format = arguments.text("format", "text");
  if (format == "json" || format == "junit") {
    print(format == "json" ? gate_json(gate) : gate_junit(gate));
    for (const std::string& warning : warnings_in(gate.remarks)) tell_warning(warning);
  } else {
    print(gate_document(gate, width_for(format)), format == "text" ? "text" : "md");
  }
}

ExitStatus print_gate(const Gate& gate, const Analysis& analysis, const Selection& selection,
                      const Arguments& arguments, const std::function<void()>& slow_work,
                      const std::function<void()>& explain) {
  const std::string format = arguments.text("format", "text");
  const bool explains = explain && gate.refusal.empty() && !gate.changes().empty();
  std::optional<HasWorkToFinish> until_printed;
  std::exception_ptr failure;
  const auto explain_now = [&] {
    flush_results();
    until_printed.emplace();
    try {
      explain();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  };
  if (!gate.refusal.empty()) {
    if (format == "github") print(comment_without_verdict(gate.refusal));
  } else if (format == "github") {
    const Report report = make_report(analysis, selection, {});
    size_t printed = 0;
    const std::string comment =
        github_comment(report, header_of(report, selection, gate), [&](const std::string& start) {
          print(start);
          printed = start.size();
          if (explains) explain_now();
        });
    print(std::string_view(comment).substr(printed));
  } else if (explains && (format == "json" || format == "junit")) {
    tell_line(gate_headline(gate).text);
    explain_now();
    print_gate(gate, arguments);
  } else {
    print_gate(gate, arguments);
    if (explains) {
      explain_now();
      Document why = explanations_document(gate);
      why.emplace_back(gate_headline(gate));
      print("\n");
      print(why, format);
    }
  }
  flush_results();
  until_printed.reset();
  if (failure) std::rethrow_exception(failure);
  if (explain && !explains && gate.refusal.empty())
    tell_line("nothing is proven better or worse, so there is nothing to explain");
  slow_work();
  if (!gate.refusal.empty()) tell_error(gate.refusal);
  return gate.status;
}

}  // namespace furlong
