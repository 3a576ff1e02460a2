#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "process/interrupt.hpp"
#include "workflows/tune/tuner.hpp"

namespace furlong {
namespace {

TuneRequest tune_request_of(const Arguments& arguments) {
  if (arguments.has("over") == arguments.has("largest")) {
    fail(
        "say what to search, with either --over AXES for the best values or --largest AXIS for the largest that works");
  }
  TuneRequest request{split_list(join(arguments.all("over"), ",")), arguments.has("largest"), arguments.text("metric")};
  if (request.finds_largest) request.axes = {arguments.text("largest")};
  if (request.axes.empty()) fail("--over needs the names of axes, as in --over batch,threads");
  for (const std::string& text : arguments.all("require"))
    request.limits.push_back(Limit::parse(text, Place::named("--require")));
  request.baseline = arguments.assignments("baseline");
  request.trials = arguments.has("budget") ? TuneRequest::most_trials : 30;
  if (arguments.has("trials")) request.trials = arguments.node("trials").count(1);
  if (request.trials > TuneRequest::most_trials) {
    fail("--trials can be at most {}; to try every cell, use 'furlong run'", TuneRequest::most_trials);
  }
  if (arguments.has("final-rounds")) request.final_rounds = arguments.node("final-rounds").count();
  if (arguments.has("seed")) request.seed = arguments.node("seed").count();
  return request;
}

void print_tunings(const std::vector<Tuning>& results, const std::string& format, bool of_largest) {
  const std::string entries = tuning_entries(results);
  if (format == "json" || format == "entries") {
    print(format == "json" ? tuning_json(results) : entries);
    for (const Tuning& result : results) {
      for (const std::string& remark : warnings_in(result.remarks))
        tell_warning(cell_label(result.benchmark, result.group) + ": " + remark);
    }
    return;
  }
  Document document = tuning_document(results, of_largest);
  if (!entries.empty())
    document.emplace_back(Bullet{"As a file for 'entries', which --format entries prints alone:", entries});
  print(document, format);
}

ExitStatus run_tuning(const Arguments& arguments) {
  const TuneRequest request = tune_request_of(arguments);
  const std::unique_ptr<Plan> plan = load_plan(arguments);
  catch_interrupts();
  StoreWriter store(plan->results());
  std::vector<Tuning> results;
  try {
    ProgressDisplay progress(ProgressDisplay::usual_style());
    results = tune(request, *plan, store, run_options_of(arguments), progress);
  } catch (const Interrupted&) {
    tell_line("interrupted; finished trials are stored, and the same command goes on from them");
    throw;
  }
  print_tunings(results, arguments.text("format", "text"), request.finds_largest);
  return exit_status_of(
      {.has_failure = std::ranges::any_of(results, [](const Tuning& each) { return !each.best && each.trials > 0; }),
       .is_open =
           std::ranges::any_of(results, [](const Tuning& each) { return each.lacks_finals || each.trials == 0; })});
}

Options tune_options() {
  Options options =
      Options{
          {"over", "AXES", "The axes to search, with commas between"},
          {"largest", "AXIS", "In place of --over: bisect for the largest value of this axis that works"},
          {"metric", "METRIC", "What to improve (default: the one that is judged)"},
          {"require", "LIMIT", "Count a trial as failed unless it keeps this limit, such as 'peak_rss < 8GiB'"},
          {"trials", "N",
           "The number of cells to try in each group, counting the cells that have run (default 30, or what --budget "
           "allows)"},
          {"final-rounds", "N", "How often the baseline and up to three of the best are measured afresh (default 7)"},
          {"baseline", "KEY=NAME", "The variant that the gain is measured against (default: the campaign's baseline)"},
          {"seed", "N", "The seed from which the first trials are drawn (default 1)"},
          {"format", "text|md|json|entries", "The form of the answer"}} +
      campaign_options() + run_options();
  std::erase_if(options, [](const Option& option) {
    return contains(Strings{"rounds", "max-rounds", "quick", "stop-after", "jobs"}, option.name);
  });
  return options;
}

}  // namespace

Subcommand tune_command() {
  return {"tune",
          "[FILE]",
          "Search for the best values of some axes, without trying them all",
          "Each combination of the other axes gets its own search. A trial is an ordinary run of the campaign, so a "
          "search uses the stored runs. You can stop a search and start it again. FILE defaults to furlong.yaml. The "
          "exit status is 1 if nothing worked in some group, and 3 if the budget allowed no trial or no final round.",
          tune_options(),
          {"furlong tune --over batch,ubatch --trials 20",
           "furlong tune --over flags --require 'peak_rss < 8GiB' --budget 2h", "furlong tune --largest context"},
          run_tuning};
}

}  // namespace furlong
