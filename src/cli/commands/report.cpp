#include "cli/commands.hpp"
#include "cli/reporting.hpp"
#include "cli/results_flags.hpp"

namespace furlong {
namespace {

ExitStatus report(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const Remarks objections = print_report(store, arguments, with_statuses(selection_of(arguments), &store));
  return exit_status_of({.remarks = objections});
}

}  // namespace

Subcommand report_command() {
  return {"report",
          "[DIR]",
          "Show the results as tables, pictures or a page",
          "DIR defaults to furlong.results. A key is an axis, an output key, benchmark or metric.",
          report_options() + against_option() + results_options(),
          {"furlong report", "furlong report --outdir pictures", "furlong report --against previous",
           "furlong report strix.results --rows model --cols env --tables test --format md"},
          report};
}

}  // namespace furlong
