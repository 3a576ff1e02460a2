#include "cli/commands.hpp"
#include "cli/history_actions.hpp"
#include "cli/revision_flags.hpp"

namespace furlong {
namespace {

struct HistoryAction {
  std::string name;
  std::string operands;
  Options options;
  int (*run)(const Arguments&);
};

Options measuring_options() {
  Options options = Options{{"testbed", "NAME", "Keep these series apart from those of other kinds of machine"},
                            {"rounds", "N", "The rounds of a point (default: the campaign's number, or else 20)"},
                            {"results", "DIR", "Keep the runs and their logs in this folder", 'o'}} +
                    revision_options();
  std::erase_if(options, [](const Option& option) {
    return contains(Strings{"fresh", "retry-failed", "quick", "stop-after"}, option.name);
  });
  return options;
}

std::vector<HistoryAction> history_actions() {
  const Options format{
      {"format", "text|md|github|csv|json|html", "For check and show, the form of the answer; html is a page"},
      {"title", "TEXT", "The title of the page"}};
  return {
      {"record", "[FILE]",
       Options{{"from", "RESULTS", "For record: add the values of this results folder, and measure nothing"},
               {"commit", "REF", "For record: this commit, in place of HEAD or that of the results"}} +
           measuring_options(),
       record_history},
      {"backfill", "RANGE [FILE]", measuring_options(), backfill_history},
      {"anchor", "REF [FILE]", measuring_options(), move_history_anchor},
      {"check", "[FILE]",
       Options{{"prove", "", "For check: measure each suspect again, and find its commit"}} + format +
           measuring_options(),
       check_history},
      {"accept", "COMMIT",
       Options{{"reason", "TEXT", "For accept: why the change is wanted"},
               {"undo", "", "For accept: take the acceptance back"}} +
           selection_options(),
       accept_in_history},
      {"show", "",
       Options{{"outdir", "DIR", "For show: also write the page to this folder, as index.html"}} + format +
           selection_options(),
       show_history},
      {"import",
       "PATH...",
       {measuring_options().front(),
        {"key", "COLUMN", "For import: each value of this CSV column names a series"},
        {"ignore", "COLUMN", "For import: leave this CSV column out"},
        {"better", "METRIC=WAY", "For import: whether this metric of a CSV file is better higher, lower or neither"}},
       import_into_history}};
}

Options store_options() {
  return {{"store", "FOLDER", "Where the history is: a folder (default furlong.history), or git:BRANCH on the remote"},
          {"remote", "NAME", "The remote for git:BRANCH (default origin)"},
          {"branch", "REF", "The branch whose first parents order the points (default HEAD)"}};
}

int run_history(const Arguments& arguments) {
  const std::vector<HistoryAction> actions = history_actions();
  const auto action = std::ranges::find(actions, arguments.operands.front(), &HistoryAction::name);
  if (action == actions.end()) {
    Strings names;
    for (const HistoryAction& each : actions) names.push_back(each.name);
    fail("'furlong history' has no action '{}'; {}", arguments.operands.front(),
         suggest(arguments.operands.front(), names));
  }
  const Options options = store_options() + action->options;
  for (const std::string& name : arguments.given()) {
    if (std::ranges::count(options, name, &Option::name) == 0)
      fail("--{} does not go with 'history {}'; leave it out", name, action->name);
  }
  const std::string usage = fmt::format("furlong history {} {}", action->name, action->operands);
  check_operands({"history " + action->name, action->operands, "", "", {}, {usage}, nullptr},
                 {arguments.operands.begin() + 1, arguments.operands.end()});
  return action->run(arguments);
}

}  // namespace

Subcommand history_command() {
  Options options = store_options();
  for (const HistoryAction& action : history_actions()) options = options + action.options;
  return {"history",
          "ACTION [ARGUMENT...]",
          "Follow a branch over months, and prove which commit changed it",
          "A point of a history is a commit that was measured beside a fixed commit, the anchor. The actions are:\n"
          "  record [FILE]          Add a point for HEAD.\n"
          "  backfill RANGE [FILE]  Add points for past commits, or for a glob of tags.\n"
          "  anchor REF [FILE]      Move the anchor.\n"
          "  check [FILE]           List the suspected steps and creep.\n"
          "  accept COMMIT          Accept the change that came with a commit.\n"
          "  show                   Show every series.\n"
          "  import PATH...         Read asv's results, github-action-benchmark's data.js, or CSV.\n"
          "'check' exits 1 if a proven regression is neither accepted nor fixed.",
          options,
          {"furlong history record --store git:benchmarks", "furlong history backfill 'v*'",
           "furlong history check --prove --budget 1h", "furlong history accept 1a2b3c4 --reason 'bounds checks'",
           "furlong history show --outdir public"},
          run_history};
}

}  // namespace furlong
