#include "report/summary.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/report_flags.hpp"
#include "report/tables.hpp"

namespace furlong {
namespace {

int show_summary(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const ReportRequest request(store, arguments, with_statuses(selection_of(arguments), &store), false);
  const Analysis analysis(request.results, request.baseline);
  const Report report = report_with_rivals(analysis, request.selection, request.layout);
  const Summary summary = make_summary(report, request.by);
  if (arguments.text("format") == "json") {
    print(summary_json(summary, report));
    return exit_status::fine;
  }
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
  add_remarks(document, report.notes, report.warnings);
  print(document, arguments.text("format", "text"));
  return exit_status::fine;
}

Options summary_options() {
  Options options = report_options() + against_option();
  std::erase_if(options, [](const Option& option) {
    return contains(Strings{"format", "outdir", "title", "description"}, option.name);
  });
  return Options{{"format", "text|md|json", "The form of the summary"}} + options + results_options();
}

}  // namespace

Subcommand summary_command() {
  return {"summary",
          "[DIR]",
          "Rank the variants, name the best for each case, and say what each option does",
          "The summary ranks the columns of the report for each judged metric. A column with a score of 0.5 is half as "
          "good as the best column. DIR defaults to furlong.results.",
          summary_options(),
          {"furlong summary", "furlong summary strix.results --cols env,hblt --by model"},
          show_summary};
}

}  // namespace furlong
