#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/diff_sides.hpp"
#include "cli/progress_display.hpp"
#include "model/layout.hpp"
#include "pictures/pictures.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

Options diff_options() {
  return side_options() + revision_options() + cluster_options() + gate_options() +
         Options{{"skip-build", "", "Use the cached builds; a missing one is an error"},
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

/// Returns false if it has left the work with Slurm.
bool measure_sides(Plan& plan, const Arguments& settings) {
  if (const std::string warning = rounds_warning(plan); !warning.empty()) tell_warning(warning);
  RunOptions options = run_options_of(settings);
  if (settings.has("skip-build") && settings.has("rebuild")) {
    fail("--skip-build and --rebuild contradict each other; leave out one");
  }
  if (settings.has("skip-build")) options.rebuild = Rebuild::none;
  StoreWriter store(plan.results());
  try {
    ProgressDisplay progress(ProgressDisplay::usual_style());
    return Session(plan, store, options, progress).run();
  } catch (const Interrupted&) {
    tell_line("interrupted; finished builds and runs are kept, and the next 'furlong diff' does the rest");
    throw;
  }
}

/// The last comparison must not pass for that of a change which has since been undone. Its runs are kept.
void retire_last_comparison(const Path& results, const Path& pictures) {
  remove_picture_set(pictures);
  if (!Store::exists(results) || !contains(Store(results).axes(), revision_axis)) return;
  StoreWriter store(results);
  store.begin_plan();
  store.commit();
}

int diff(const Arguments& flags) {
  catch_interrupts();
  if (!flags.operands.empty() && !path_exists(flags.operands.front())) {
    fail("there is no campaign file {}; revisions are named with --base and --head", flags.operands.front());
  }
  const CampaignText text = revision_campaign(flags, flags.operands.empty() ? "" : flags.operands.front(), "diff");
  const Node* defaults = text.root.find("diff");
  const Arguments settings =
      defaults != nullptr ? flags.with_defaults(with_whole_paths(*defaults, text.folder), diff_options()) : flags;
  const Path folder = results_of(text, settings);
  const Path pictures = settings.text("outdir", layout::report(folder).native());
  const Sides sides = sides_of(flags, settings, text, folder);
  Overrides overrides = revision_overrides(settings);
  overrides.revisions = sides.values;
  Campaign campaign = campaign_of(text, overrides, folder);
  warn_of_unused_build_args(campaign, sides.values);
  if (sides.same) {
    retire_last_comparison(folder, pictures);
    Gate gate;
    gate.same_tree = true;
    gate.notes = {sides.note};
    print_gate(gate, settings);
    return exit_status::fine;
  }

  const bool uses_stored_runs = settings.has("skip-baseline") || settings.has("skip-branch");
  for (Benchmark& benchmark : campaign.benchmarks) {
    benchmark.notes = {sides.note};
    // Without a partner there is no verdict to wait for, but a spread is needed.
    if (uses_stored_runs) benchmark.policy.min_rounds = std::min(10, benchmark.policy.max_rounds);
  }
  tell_line(sides.note);
  Selection selection = selection_of(settings);
  selection.widen(revision_axis, "base");  // whichever sides are asked for, it is what they are compared with
  const std::unique_ptr<Plan> plan = plan_of(std::move(campaign), selection, folder);
  if (!measure_sides(*plan, settings)) {
    tell_detached(folder, "diff");
    return exit_status::fine;
  }

  const Store store(folder);
  Results results = store.load();
  store.add_commands(results.cells);
  const Analysis analysis(results);
  const GateOptions options{settings.has("strict"), settings.has("unpaired") || uses_stored_runs};
  write_pictures(analysis, plan->selection(), {}, pictures, options);
  return print_gate(analysis, plan->selection(), settings, options);
}

}  // namespace

Subcommand diff_command() {
  return {
      "diff",
      "[FILE]",
      "Build and compare git revisions: did my change make it slower?",
      "It compares head, which is the working tree with its uncommitted changes, with base, its merge base with "
      "the default "
      "branch. Each is built in a checkout of its own, and your repository is not touched. The exit status is that "
      "of check.",
      diff_options(),
      {"furlong diff --build make --run './benchmark --size 1000'", "furlong diff bench.yaml --pr 123 --format github",
       "furlong diff --variant 'lto:THREADS=4:-DLTO=ON'", "furlong diff --base v1.4 --head main"},
      diff};
}

}  // namespace furlong
