#include "base/json.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_display.hpp"
#include "cli/revisions.hpp"
#include "process/interrupt.hpp"
#include "report/wording.hpp"
#include "runner/bisector.hpp"

namespace furlong {
namespace {

struct BisectAnswer {
  Strings commits;  ///< One, or a range.
  Bisector::Target target;
  Bisection bisection;
};

std::string finding_json(const BisectAnswer& finding, const Strings& line) {
  const Judgement judgement = finding.bisection.evidence.judge(1);
  Strings skipped;
  for (const size_t commit : finding.bisection.skipped) skipped.push_back(line[commit]);
  JsonWriter json;
  json.begin_object()
      .member("format", 1)
      .member("commits", finding.commits)
      .member("metric", finding.target.metric.name);
  json.member("ratio", judgement.ratio).member("low", judgement.low).member("high", judgement.high);
  json.member("benchmark", finding.target.benchmark)
      .member("keys", finding.target.cell.with(finding.target.output_keys));
  return json.member("ratio_of_ends", finding.target.ends.judge(1).ratio)
             .member("skipped", skipped)
             .end_object()
             .take() +
         '\n';
}

Document finding_document(const BisectAnswer& finding, const Repository& repository) {
  const auto& [commits, target, bisection] = finding;
  const std::string change = change_text(bisection.evidence.judge(1), target.metric);
  if (commits.size() == 1) {
    return {Paragraph{repository.describe(commits.front()), Tone::strong},
            Paragraph{fmt::format("This commit changed {} by {} against its parent.", target.label(), change)},
            Paragraph{fmt::format("The ends differ by {}.", change_text(target.ends.judge(1), target.metric)),
                      Tone::faint}};
  }
  Document document{Paragraph{
      fmt::format("{} changed by {} within these {} commits:", target.label(), change, commits.size()), Tone::strong}};
  for (const std::string& commit : commits) document.emplace_back(Bullet{repository.describe(commit)});
  document.emplace_back(
      Paragraph{bisection.gradual ? "No single one was shown to hold much of the change, so it may be gradual."
                                  : "The range cannot be narrowed: its commits do not build, do not run, or need more "
                                    "rounds (--max-rounds, --budget).",
                Tone::warning});
  return document;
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
        with_revision({short_hash(commit), commit}, {.ref = commit,
                                                     .commit = commit,
                                                     .build_args = join(arguments.all("build-args"), " "),
                                                     .must_build = commit == line.front() || commit == line.back()}));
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
  std::optional<BisectAnswer> finding;
  try {
    ProgressDisplay progress(ProgressDisplay::usual_style());
    Bisector bisector(repository, commits, make, selection_of(arguments), store, run_options_of(arguments), progress);
    const Bisector::Target target = bisector.compare_ends();
    progress.note(fmt::format("{} changed by {}; searching {}", target.label(),
                              change_text(target.ends.judge(1), target.metric), counted(line.size() - 1, "commit")));
    if (!arguments.has("max-rounds")) {
      overrides.settings.set("max-rounds", Node::of_text(std::to_string(most_rounds_of_a_step)));
    }
    finding = BisectAnswer{{}, target, bisector.search(target)};
  } catch (const Interrupted&) {
    tell_line("interrupted; finished builds and runs are kept, and the same command goes on from here");
    throw;
  }
  for (size_t i = finding->bisection.first; i <= finding->bisection.last; ++i) finding->commits.push_back(line[i]);
  if (arguments.text("format") == "json") {
    print(finding_json(*finding, line));
  } else {
    print(finding_document(*finding, repository), arguments.text("format"));
  }
  return finding->commits.size() == 1 ? exit_status::fine : exit_status::undecided;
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
