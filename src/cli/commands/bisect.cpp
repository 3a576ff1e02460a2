#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_display.hpp"
#include "cli/revision_flags.hpp"
#include "process/interrupt.hpp"
#include "report/bisect_answer.hpp"
#include "runner/bisector.hpp"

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

int bisect_commits(const Arguments& arguments) {
  catch_interrupts();
  const Strings& operands = arguments.operands;
  const CampaignText text = revision_campaign(arguments, operands.size() > 2 ? operands[2] : "", "bisect");
  const Repository repository(text.folder, text.file);
  const Strings line = repository.line_of_commits(repository.commit_of(operands[0], Place::named("GOOD")),
                                                  repository.commit_of(operands[1], Place::named("BAD")));
  std::vector<AxisValue> commits;
  for (const std::string& commit : line) {
    commits.push_back(
        commit_value(commit, join(arguments.all("build-args"), " "), commit == line.front() || commit == line.back()));
  }
  Overrides overrides = revision_overrides(arguments);
  if (!arguments.has("rounds")) overrides.settings.set("rounds", Node::of_text("auto"));
  overrides.revisions = {commits.front(), commits.back()};
  const Path folder = results_of(text, arguments);
  const Campaign of_ends = campaign_of(text, overrides, folder);
  warn_of_unused_build_args(of_ends, commits);
  const auto make = [&](const std::vector<AxisValue>& revisions) {
    overrides.revisions = revisions;
    return make_campaign(text, overrides, of_ends.file_names);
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
          "It confirms that the ends differ, then halves the line of first parents between them, with paired rounds at "
          "each step. "
          "It follows the largest regression, or with --only the one you choose. A step may take 1000 rounds, unless "
          "--max-rounds is given. The exit status is 3 if only a range "
          "was found.",
          revision_options() + Options{{"format", "text|md|json", "The form of the answer"}},
          {"furlong bisect v1.4 main --build make --run ./benchmark",
           "furlong bisect HEAD~50 HEAD bench.yaml --only metric=latency"},
          bisect_commits};
}

}  // namespace furlong
