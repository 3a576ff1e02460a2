#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_display.hpp"
#include "cli/revision_flags.hpp"
#include "process/interrupt.hpp"
#include "workflows/bisect/bisect_answer.hpp"
#include "workflows/bisect/bisector.hpp"
#include "workflows/explain/explainer.hpp"

namespace furlong {
namespace {

BisectAnswer answer_of(const Bisector::Target& target, const Bisection& bisection, const Strings& line) {
  BisectAnswer answer{.benchmark = target.benchmark,
                      .keys = target.cell.with(target.output_keys),
                      .metric = target.metric,
                      .label = target.label(),
                      .change = bisection.evidence.judge(1),
                      .ends = target.ends.judge(1),
                      .gradual = bisection.gradual};
  for (size_t i = bisection.first; i <= bisection.last; ++i) answer.commits.push_back(line[i]);
  for (const size_t commit : bisection.skipped) answer.skipped.push_back(line[commit]);
  for (const size_t commit : bisection.undecided) answer.undecided.push_back(line[commit]);
  if (bisection.suspect) answer.suspect = line[*bisection.suspect];
  return answer;
}

std::vector<AxisValue> values_of(const Strings& line, const Arguments& arguments, bool ends_must_build) {
  std::vector<AxisValue> commits;
  for (const std::string& commit : line) {
    const bool is_end = commit == line.front() || commit == line.back();
    commits.push_back(commit_value(commit, join(arguments.all("build-args"), " "), ends_must_build && is_end));
  }
  return commits;
}

/// The commits that a merge brought in, from where they forked. Empty for any other commit.
Strings branch_of(const Repository& repository, const std::string& commit) {
  const std::optional<std::string> tip = repository.git().find_commit(commit + "^2");
  const ToolAnswer fork = tip ? repository.git().ask({"merge-base", commit + "^1", *tip}) : ToolAnswer{1};
  return fork && fork.line() != *tip ? repository.line_of_commits(fork.line(), *tip) : Strings{};
}

/// Narrows the answer from a merge to its branch. Returns false if the branch alone does not show the change.
bool search_branch(Bisector& bisector, Bisector::Target target, const Strings& branch, BisectAnswer& answer) {
  const double half = target.ends.estimate().value / 2;
  const std::optional<Pair> ends =
      bisector.duel(target, 0, branch.size() - 1, [&](const Pair& pair) { return pair.side_of(half) != 0; });
  if (!ends || ends->rounds() == 0 || ends->side_of(half) != (half > 0 ? 1 : -1)) return false;
  target.ends = *ends;
  BisectAnswer inner = answer_of(target, bisector.search(target), branch);
  inner.budget_ran_out = inner.commits.size() > 1 && bisector.is_out_of_budget();
  inner.ends = answer.ends;
  inner.merges = answer.merges;
  inner.merges.push_back(answer.commits.front());
  answer = std::move(inner);
  return true;
}

std::optional<Explanation> explanation_of(const Bisector::Target& target, Plan& plan, const Results& results,
                                          Progress& progress) {
  const Analysis analysis(results);
  for (const Comparison* each : worst_first(analysis, plan.selection())) {
    if (each->variant->metric->name != target.metric.name || each->variant->output_keys != target.output_keys) continue;
    if (target.ends.estimate().value > 0) return explain_comparison(plan, *each, progress);
    progress.note("the change is an improvement, so there is nothing to explain");
  }
  return std::nullopt;
}

int bisect_commits(const Arguments& arguments) {
  catch_interrupts();
  const Strings& operands = arguments.operands;
  const CampaignText text = revision_campaign(arguments, operands.size() > 2 ? operands[2] : "", "bisect");
  const Repository repository(text.folder, text.file);
  const Strings line = repository.line_of_commits(repository.commit_of(operands[0], Place::named("GOOD")),
                                                  repository.commit_of(operands[1], Place::named("BAD")));
  const std::vector<AxisValue> commits = values_of(line, arguments, true);
  Overrides overrides = revision_overrides(arguments);
  if (!arguments.has("rounds")) overrides.settings.set("rounds", Node::of_text("auto"));
  overrides.revisions = {commits.front(), commits.back()};
  const Path folder = results_of(text, arguments);
  const Campaign of_ends = campaign_of(text, overrides, folder);
  warn_of_unused_build_args(of_ends, commits);
  std::optional<double> budget = of_ends.budget;
  const auto make = [&](const std::vector<AxisValue>& revisions) {
    overrides.revisions = revisions;
    Campaign campaign = make_campaign(text, overrides, of_ends.file_names);
    campaign.budget = budget;
    return campaign;
  };

  StoreWriter store(folder);
  BisectAnswer answer;
  try {
    ProgressDisplay progress(ProgressDisplay::usual_style());
    Bisector bisector(repository, commits, make, selection_of(arguments), store, run_options_of(arguments), progress);
    const Bisector::Target target = bisector.compare_ends();
    progress.note(fmt::format("{} changed by {}; searching {}", target.label(),
                              change_text(target.ends.judge(1), target.metric), counted(line.size() - 1, "commit")));
    if (!arguments.has("max-rounds")) {
      overrides.settings.set("max-rounds", Node::of_text(std::to_string(most_rounds_of_a_step)));
    }
    answer = answer_of(target, bisector.search(target), line);
    answer.budget_ran_out = answer.commits.size() > 1 && bisector.is_out_of_budget();
    while (answer.commits.size() == 1) {
      const Strings branch = branch_of(repository, answer.commits.front());
      if (branch.empty()) break;
      answer.merge_advice = "It is a merge. To search the commits of its branch, add --into-merges.";
      if (!arguments.has("into-merges")) break;
      progress.note(fmt::format("following the merge {} into its branch", short_hash(answer.commits.front())));
      budget = bisector.seconds_left();
      Bisector inner(repository, values_of(branch, arguments, false), make, selection_of(arguments), store,
                     run_options_of(arguments), progress);
      if (search_branch(inner, target, branch, answer)) continue;
      answer.merge_advice =
          "It is a merge, and its branch alone was not shown to hold the change, which may come from the two together.";
      break;
    }
    if (arguments.has("explain")) {
      const std::string before = repository.commit_of(answer.commits.front() + '^', Place::named("--explain"));
      budget.reset();
      overrides.settings.set("max-rounds", Node::of_text("10"));  // the verdict is in; this only brings the two back
      Plan plan(make(values_of({before, answer.commits.back()}, arguments, true)), target.selection(), folder, {});
      RunOptions options;
      options.is_step = true;
      Session(plan, store, options, progress).run();
      answer.explanation = explanation_of(target, plan, store.load(), progress);
    }
  } catch (const Interrupted&) {
    tell_line("interrupted; finished builds and runs are kept, and the same command goes on from here");
    throw;
  }
  if (arguments.text("format") == "json") {
    print(bisect_json(answer));
  } else {
    Strings descriptions;
    for (const std::string& commit : answer.commits) descriptions.push_back(repository.describe(commit));
    print(bisect_document(answer, descriptions), arguments.text("format"));
  }
  return answer.commits.size() == 1 ? exit_status::fine : exit_status::undecided;
}

}  // namespace

Subcommand bisect_command() {
  return {"bisect",
          "GOOD BAD [FILE]",
          "Find the commit that changed a metric",
          "furlong first confirms that GOOD and BAD differ. It then halves the line of first parents between them, "
          "with paired rounds at each step. The search follows the largest regression, unless --only chooses another. "
          "A step may take 1000 rounds, unless --max-rounds is given. The exit status is 3 if only a range was found.",
          revision_options() +
              Options{{"format", "text|md|json", "The form of the answer"},
                      {"into-merges", "", "If the commit is a merge, go on in the branch that it brought in"},
                      {"explain", "", "Profile the commit and its parent, and name the cause"}},
          {"furlong bisect v1.4 main --build make --run ./benchmark",
           "furlong bisect HEAD~50 HEAD bench.yaml --only metric=latency"},
          bisect_commits};
}

}  // namespace furlong
