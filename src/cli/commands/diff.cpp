#include "workflows/diff/diff.hpp"

#include <unistd.h>

#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "cli/reporting.hpp"
#include "model/layout.hpp"
#include "pictures/picture_folder.hpp"
#include "process/interrupt.hpp"
#include "workflows/diff/campaign_changes.hpp"
#include "workflows/explain/explain.hpp"

namespace furlong {
namespace {

Options side_options() {
  return {{"base-branch", "REF",
           "The branch whose merge base with the head is the base (default: the remote's default branch, else develop, "
           "main or master)"},
          {"base", "REF", "Compare with exactly this commit"},
          {"head", "REF", "Measure this commit, in place of the working tree"},
          {"pr", "N", "Measure this pull request or merge request, in place of the working tree"},
          {"remote", "NAME", "The remote for --pr and the default branch (default origin)"},
          {"branch-args", "ARGS", "Added to {build_args...} for the head alone"},
          {"variant",
           "NAME:K=V,...:ARGS",
           "Also measure the head with these variables, and with these build arguments in place of --branch-args. Give "
           "it once for each variant",
           0,
           {"variant-args"}},
          {"baseline-dir", "DIR", "Use this finished build as the base's {build}"},
          {"branch-dir", "DIR", "Use this finished build as the head's {build}"},
          {"skip-baseline", "", "Use the base's stored runs; implies --unpaired", 0, {"skip-develop"}},
          {"skip-branch", "", "Use the head's stored runs; implies --unpaired"}};
}

Options diff_options() {
  return side_options() + revision_options() + cluster_options() + gate_options() +
         Options{{"explain", "", "After the verdict, profile both sides of each change, and name its cause"},
                 {"incremental", "",
                  "Bring the edits into the last checkout of the head, and let the build tool do the rest"},
                 {"skip-build", "", "Use the cached builds; a missing one is an error"},
                 {"outdir", "DIR", "Where the heatmap, charts and page go (default: report/ in the results folder)"}};
}

/// A path from the campaign file starts at its folder, and a typed one at the working folder.
Node with_whole_paths(Node defaults, const Path& folder) {
  for (Node& setting : defaults.items) {
    if (contains(Strings{"outdir", "results", "baseline-dir", "branch-dir"}, setting.name)) {
      setting.scalar = folder / setting.text();
    }
  }
  return defaults;
}

Path finished_build(const Arguments& settings, const std::string& flag) {
  if (!settings.has(flag)) return {};
  if (!is_folder(settings.text(flag))) {
    fail("--{}: there is no folder {}; name a finished build", flag, settings.text(flag));
  }
  return absolute_path(settings.text(flag));
}

/// `flags` were typed, and win over those of `settings` that came from the campaign file.
SidesRequest sides_request(const Arguments& flags, const Arguments& settings) {
  if (settings.has("pr") && settings.has("head")) fail("--pr and --head both name the head; leave out one");
  if (flags.has("base") && flags.has("base-branch") && !settings.has("skip-baseline")) {
    fail("--base is exact and --base-branch finds a merge base; leave out one");
  }
  SidesRequest request;
  request.base = {.ref = settings.find("base"),
                  .typed_ref = flags.find("base"),
                  .use_stored_runs = settings.has("skip-baseline"),
                  .finished_build = finished_build(settings, "baseline-dir")};
  request.head = {.ref = settings.find("head"),
                  .typed_ref = flags.find("head"),
                  .use_stored_runs = settings.has("skip-branch"),
                  .finished_build = finished_build(settings, "branch-dir")};
  if (flags.has("base-branch")) request.base.ref.reset();
  request.base_branch = settings.find("base-branch");
  if (settings.has("pr")) request.pull_request = settings.node("pr").count(1);
  request.remote = settings.text("remote");
  request.build_args = join(settings.all("build-args"), " ");
  request.head_build_args = join(settings.all("branch-args"), " ");
  request.variants = settings.all("variant");
  request.skips_builds = settings.has("skip-build");
  request.is_incremental = settings.has("incremental") && !settings.has("rebuild");
  return request;
}

/// Returns false if it has left the work with Slurm.
bool measure_sides(Plan& plan, const Arguments& settings) {
  if (const std::string warning = rounds_warning(plan); !warning.empty()) tell_warning(warning);
  RunOptions options = run_options_of(settings);
  if (settings.has("skip-build") && settings.has("rebuild")) {
    fail("--skip-build and --rebuild contradict each other; leave out one");
  }
  options.repeats.retry_failed |= !options.detach;  // the cause may have been mended outside the inputs
  if (settings.has("skip-build")) options.rebuild = Rebuild::none;
  StoreWriter store(plan.results());
  try {
    ProgressDisplay progress(ProgressDisplay::usual_style());
    return carry_out(plan, store, options, progress) != Played::End::left_with_slurm;
  } catch (const Interrupted&) {
    tell_line("interrupted; finished builds and runs are kept, and the next 'furlong diff' does the rest");
    throw;
  }
}

/// Absent if the untracked files turn out to be no change, or if the parent that then becomes the base cannot run.
std::optional<ExitStatus> compare_sides(const CampaignText& text, const Arguments& settings,
                                        const SidesRequest& request) {
  const Path folder = results_of(text, settings);
  const Path pictures = settings.text("outdir", layout::report(folder).native());
  PictureFolder(pictures).remove_older();  // the last page must not outlive a refusal
  ProgressDisplay notes(ProgressDisplay::Style::lines);
  const Sides sides = sides_of(request, text, folder, notes);
  Overrides overrides = revision_overrides(settings);
  overrides.revisions = sides.values;
  Campaign campaign = campaign_of(text, overrides, folder);
  campaign.against_base = against_base(text, overrides, campaign, sides.base_campaign);
  if (sides.same && campaign.against_base.changes.empty()) {
    retire_last_comparison(campaign, folder);
    const Gate gate = gate_of_same_tree(sides.note);
    print_gate(gate, settings);
    return gate.status;
  }

  PictureFolder(pictures).refuse_strangers();             // before the time is spent
  if (isatty(STDOUT_FILENO) == 0) tell_line(sides.note);  // the verdict says it too
  const std::unique_ptr<Plan> plan = plan_of_sides(std::move(campaign), sides, selection_of(settings), folder);
  const Budget budget(plan->campaign().budget);
  if (!measure_sides(*plan, settings)) {
    tell_detached(folder, "diff");
    return ExitStatus::fine;
  }

  const Store store(folder);
  if (const Strings edited = moved_revisions(store); !edited.empty()) {
    tell_line(fmt::format("{} changed while this ran, and was measured as it was before", join_some(edited, 3)));
  }
  Diff diff(store, *plan, sides, gate_options_of(settings));
  if (diff.has_passed_no_change(*plan, sides) ||
      (request.untracked == SidesRequest::Untracked::no_change && diff.lacks_base()))
    return std::nullopt;
  const std::function<void()> explain = [&] {
    ProgressDisplay progress(ProgressDisplay::usual_style());
    explain_changes(*plan, diff.gate, budget, progress);
  };
  return print_gate(
      diff.gate, diff.analysis, plan->selection(), settings,
      [&] { write_pictures(diff.analysis, diff.gate, {plan->selection()}, pictures); },
      settings.has("explain") ? explain : nullptr);
}

ExitStatus diff(const Arguments& flags) {
  catch_interrupts();
  if (!flags.operands.empty() && !path_exists(flags.operands.front())) {
    fail("there is no campaign file {}; revisions are named with --base and --head", flags.operands.front());
  }
  const CampaignText text = revision_campaign(flags, flags.operands.empty() ? "" : flags.operands.front(), "diff");
  const Node* defaults = text.root.find("diff");
  const Arguments settings =
      defaults != nullptr ? flags.with_defaults(with_whole_paths(*defaults, text.folder), diff_options()) : flags;
  SidesRequest request = sides_request(flags, settings);
  if (const std::optional<ExitStatus> status = compare_sides(text, settings, request)) return *status;
  tell_line("the untracked files make no difference, so the last commit is compared with its parent");
  try {
    request.untracked = SidesRequest::Untracked::no_change;
    if (const std::optional<ExitStatus> status = compare_sides(text, settings, request)) return *status;
  } catch (const NoBaseBuild& error) {
    tell_line(error.what());
  }
  tell_line("the parent cannot be measured, so the last commit stays the base");
  request.untracked = SidesRequest::Untracked::the_change;
  return compare_sides(text, settings, request).value_or(ExitStatus::unable);
}

}  // namespace

Subcommand diff_command() {
  return {
      "diff",
      "[FILE]",
      "Build and compare git revisions: did my change make it slower?",
      "Two sides are compared. The head is the working tree, with its uncommitted changes. The base is the commit at "
      "which the head left the default branch, or the parent if the head is that branch with no edits, and with no "
      "untracked file that the benchmark uses. Each side is built in a checkout of its own, and your repository is not "
      "touched. The exit statuses are those of 'furlong check'.",
      diff_options(),
      {"furlong diff --build make --run './benchmark --size 1000'", "furlong diff bench.yaml --pr 123 --format github",
       "furlong diff --variant 'lto:THREADS=4:-DLTO=ON'", "furlong diff --base v1.4 --head main"},
      [](const Arguments& flags) { return with_errors_in_comment(flags, [&] { return diff(flags); }); }};
}

}  // namespace furlong
