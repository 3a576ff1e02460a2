#include "cli/commands.hpp"
#include "cli/reporting.hpp"

namespace furlong {
namespace {

int check(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const Results results = load_results(store, arguments);
  const Analysis analysis(results, baseline_of(arguments, results));
  return print_gate(analysis, selection_of(arguments, store), arguments,
                    {arguments.has("strict"), arguments.has("unpaired")});
}

}  // namespace

Subcommand check_command() {
  return {"check",
          "[DIR]",
          "Give verdicts against the baseline, and an exit status for CI",
          "It runs nothing. The exit status is 0 for a pass; 1 if anything is worse, or fails where the baseline "
          "succeeded; 2 if there is nothing to judge; 3 if too few rounds were run to detect a regression.",
          gate_options() +
              Options{{"baseline", "KEY=NAME", "The variant to compare with, in place of the campaign's"},
                      {"threshold", "PERCENT", "The least change that matters, for every metric"}} +
              results_options(),
          {"furlong check", "furlong check sort.results --baseline impl=old --strict --format junit"},
          check};
}

}  // namespace furlong
