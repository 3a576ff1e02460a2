#include "workflows/check/check.hpp"
#include "cli/commands.hpp"
#include "cli/reporting.hpp"
#include "cli/results_flags.hpp"

namespace furlong {
namespace {

ExitStatus check(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const CheckRequest request{selection_of(arguments, store), gate_options_of(arguments),
                             arguments.assignments("baseline"), threshold_of(arguments),
                             arguments.text("format") == "github"};
  const Check check(store, request);
  return print_gate(check.gate, check.analysis, request.selection, arguments);
}

}  // namespace

Subcommand check_command() {
  return {
      "check",
      "[DIR]",
      "Give verdicts against the baseline, and an exit status for CI",
      "This command judges the stored runs, and runs nothing. The exit status is:\n"
      "  0  Nothing is proven worse, and no large regression is still possible.\n"
      "  1  A variant is worse than its baseline, or it failed.\n"
      "  2  There is nothing to judge.\n"
      "  3  The gate is undecided, as when rounds are too few or results are out of date.",
      gate_options() +
          Options{{"baseline", "KEY=NAME", "The variant to compare with, in place of the campaign's"},
                  {"judge", "METRIC", "Give verdicts on this metric too, such as peak_rss or cpu_time"},
                  {"threshold", "PERCENT", "The least change that matters, for every metric"}} +
          results_options(),
      {"furlong check", "furlong check sort.results --baseline impl=old --strict --format junit"},
      [](const Arguments& arguments) { return with_errors_in_comment(arguments, [&] { return check(arguments); }); }};
}

}  // namespace furlong
