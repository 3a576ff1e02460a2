#include "workflows/bisect/bisect.hpp"
#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "process/interrupt.hpp"
#include "report/gate_formats.hpp"

namespace furlong {
namespace {

ExitStatus run_bisect(const Arguments& arguments) {
  catch_interrupts();
  const Strings& operands = arguments.operands;
  const CampaignText text = revision_campaign(arguments, operands.size() > 2 ? operands[2] : "", "bisect");
  const Repository repository(text.folder, text.file);
  const Strings line = repository.line_of_commits(repository.commit_of(operands[0], Place::named("GOOD")),
                                                  repository.commit_of(operands[1], Place::named("BAD")));
  const std::string build_args = join(arguments.all("build-args"), " ");
  Overrides overrides = revision_overrides(arguments);
  if (!arguments.has("rounds")) overrides.settings.set("rounds", Node::of_text("auto"));
  overrides.revisions = {commit_value(line.front(), build_args), commit_value(line.back(), build_args)};
  const Path folder = results_of(text, arguments);
  const Campaign of_ends = campaign_of(text, overrides, folder);
  const std::string format = arguments.text("format");
  ProgressDisplay progress(ProgressDisplay::usual_style());
  std::optional<BisectAnswer> found;
  const auto show = [&](const BisectAnswer& answer) {
    found = answer;
    progress.finish();
    const Strings descriptions = mapped(answer.commits, std::bind_front(&Repository::describe, &repository));
    if (format != "json") print(bisect_document(answer, descriptions), format);
    if (format == "json" && arguments.has("explain")) tell_line("found " + join_some(descriptions, 3));
    flush_results();
  };
  const BisectRequest request{text,
                              overrides,
                              of_ends.file_names,
                              of_ends.budget,
                              repository,
                              line,
                              build_args,
                              selection_of(arguments),
                              run_options_of(arguments),
                              arguments.has("into-merges"),
                              arguments.has("explain"),
                              show};

  StoreWriter store(folder);
  BisectAnswer answer;
  try {
    answer = bisect_commits(request, store, progress);
  } catch (const Interrupted&) {
    progress.finish();
    if (found && format == "json") print(bisect_json(*found));
    flush_results();
    tell_line("interrupted; finished builds and runs are kept, and the same command goes on from here");
    throw;
  }
  progress.finish();
  if (format == "json") {
    print(bisect_json(answer));
  } else if (answer.explanation) {
    print("\n");
    print(explanation_document(answer.label, *answer.explanation), format);
  }
  return exit_status_of({.is_open = answer.commits.size() > 1});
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
          run_bisect};
}

}  // namespace furlong
