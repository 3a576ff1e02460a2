#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/shared.hpp"
#include "report/gate_formats.hpp"
#include "report/summary.hpp"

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

Options gate_options() {
  return {{"format", "text|md|github|json|junit", "The form of the verdicts"},
          {"strict", "", "Exit 3 unless every regression as large as the threshold is ruled out"},
          {"unpaired", "", "Also judge results that were not paired, which noise can fool"}};
}

void print_gate(const Gate& gate, const Arguments& arguments) {
  const std::string format = arguments.text("format", "text");
  if (format == "json" || format == "junit") {
    print(format == "json" ? gate_json(gate) : gate_junit(gate));
    for (const std::string& warning : gate.warnings) tell_warning(warning);
  } else {
    print(gate_document(gate), format == "text" ? "text" : "md");
  }
}

int print_gate(const Analysis& analysis, const Selection& selection, const Arguments& arguments,
               const GateOptions& options) {
  const Gate gate = judge_gate(analysis, selection, options);
  if (arguments.text("format") == "github") {
    const Report report = make_report(analysis, selection, {});
    print(github_comment(report, summarise(report, selection, options)));
  } else {
    print_gate(gate, arguments);
  }
  return static_cast<int>(gate.outcome);
}

Subcommand check_command() {
  return {"check",
          "[DIR]",
          "Give verdicts against the baseline, and an exit status for CI",
          "It runs nothing. The exit status is 0 for a pass; 1 if anything is worse, or fails where the baseline "
          "succeeded; 2 if there "
          "is nothing to judge; 3 if there were too few rounds for it to have failed.",
          gate_options() +
              Options{{"baseline", "KEY=NAME", "The variant to compare with, in place of the campaign's"},
                      {"threshold", "PERCENT", "The least change that matters, for every metric"}} +
              results_options(),
          {"furlong check", "furlong check sort.results --baseline impl=old --strict --format junit"},
          check};
}

}  // namespace furlong
