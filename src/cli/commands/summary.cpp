#include "report/summary.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/reporting.hpp"
#include "cli/results_flags.hpp"

namespace furlong {
namespace {

ExitStatus show_summary(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const StoredReport stored(store, report_request(store, arguments, with_statuses(selection_of(arguments), &store)));
  warn_about(stored);
  if (const Remarks objections = tell_objections_to_tables(store, stored); !objections.empty())
    return exit_status_of({.remarks = objections});
  const Report report = report_with_rivals(stored.analysis, stored.request.selection, stored.request.layout);
  if (arguments.text("format") == "json") {
    print(summary_json(make_summary(report, stored.request.by), report));
  } else {
    print(stored.summary(report), arguments.text("format", "text"));
  }
  return ExitStatus::fine;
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
