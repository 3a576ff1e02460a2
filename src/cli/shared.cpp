#include "cli/shared.hpp"

#include <set>

#include "cli/console.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

Path results_beside(Path campaign) { return campaign.replace_extension(".results"); }

}  // namespace

Options selection_options() {
  return {{"only", "KEY=GLOB",
           "Select by an axis, an output key, benchmark or metric. Repeats of one key are alternatives; different keys "
           "must all hold"},
          {"except", "KEY=GLOB", "Leave out what --only would select with the same terms"}};
}

Options results_options() {
  return selection_options() + Options{{"results", "DIR", "The results folder, in place of DIR", 'o'}};
}

Options campaign_options() {
  return selection_options() +
         Options{{"results", "DIR", "The results folder (default: NAME.results beside NAME.yaml)", 'o'},
                 {"set", "NAME=VALUE", "Set a variable"},
                 {"rounds", "N", "A number of rounds, or auto to go on until there are verdicts", 0, {"iterations"}},
                 {"max-rounds", "N", "Under auto, the most rounds of a group (default 160)"},
                 {"budget", "DURATION", "Under auto, the time for the whole command, such as 10m"},
                 {"quick", "", "Under auto, give up early on comparisons that show no sign of a change"},
                 {"threshold", "PERCENT", "The least change that matters (default 2%)"},
                 {"timeout", "DURATION", "The longest that one run may take, such as 90s"}};
}

Path results_folder(const Arguments& arguments) {
  const Path given =
      arguments.operands.empty() ? arguments.text("results", "furlong.results") : arguments.operands.front();
  return (given.extension() == ".yaml" || given.extension() == ".yml") && !is_folder(given) ? results_beside(given)
                                                                                            : given;
}

Path collected_results(const Arguments& arguments) {
  Path folder = results_folder(arguments);
  collect_if_possible(folder);
  return folder;
}

Selection selection_of(const Arguments& arguments) { return {arguments.all("only"), arguments.all("except")}; }

Selection selection_of(const Arguments& arguments, const Store& store) {
  Selection selection = selection_of(arguments);
  if (!selection.empty()) selection.resolve(store.axes(), store.output_keys());
  return selection;
}

Results load_results(const Store& store, const Arguments& arguments) {
  Results results = store.load();
  for (BenchmarkInfo& definition : results.benchmarks) {
    if (arguments.has("threshold")) {
      definition.metrics = definition.metrics.with_threshold(arguments.node("threshold").percentage());
    }
  }
  return results;
}

Keys baseline_of(const Arguments& arguments, const Results& results) {
  Keys baseline = arguments.assignments("baseline");
  for (const auto& [key, name] : baseline) {
    std::set<std::string> values;
    for (const StoredCell& cell : results.cells) {
      if (key == benchmark_key || cell.keys.has(key)) values.insert(cell.keys.get(key, cell.benchmark));
    }
    for (const Run& run : results.runs) {
      for (const Measurement& measurement : run.measurements) {
        if (const std::string* value = measurement.keys.find(key)) values.insert(*value);
      }
    }
    if (values.empty()) fail("--baseline: there is no key '{}'; {}", key, suggest(key, results.axes()));
    if (!values.contains(name)) {
      fail("--baseline: the key '{}' has no value '{}'; {}", key, name, suggest(name, {values.begin(), values.end()}));
    }
  }
  return baseline;
}

Overrides overrides_of(const Arguments& arguments) {
  Overrides overrides{arguments.assignments("set"), {}, arguments.has("quick")};
  for (const char* name : {"rounds", "max-rounds", "budget", "threshold", "timeout"}) {
    if (arguments.has(name)) overrides.settings.set(name, arguments.node(name));
  }
  return overrides;
}

Path results_of(const CampaignText& text, const Arguments& arguments) {
  return arguments.text("results", results_beside(text.file.empty() ? "furlong.yaml" : text.file).native());
}

Campaign campaign_of(const CampaignText& text, const Overrides& overrides, const Path& results) {
  check_results_folder(results);
  Campaign campaign =
      make_campaign(text, overrides, Store::exists(results) ? Store(results).file_names() : FileNames{});
  // A slip there must not wait for the end.
  static_cast<void>(Arguments({}, {}).with_defaults(campaign.report, report_options()));
  for (const std::string& warning : campaign.warnings) tell_warning(warning);
  return campaign;
}

std::unique_ptr<Plan> plan_of(Campaign campaign, const Selection& selection, const Path& results) {
  const Strings output_keys = Store::exists(results) && !selection.empty() ? Store(results).output_keys() : Strings{};
  return std::make_unique<Plan>(std::move(campaign), selection, results, output_keys);
}

std::unique_ptr<Plan> load_plan(const Arguments& arguments) {
  const CampaignText text =
      CampaignText::read(arguments.operands.empty() ? "furlong.yaml" : arguments.operands.front());
  const Path results = results_of(text, arguments);
  return plan_of(campaign_of(text, overrides_of(arguments), results), selection_of(arguments), results);
}

Options run_options() {
  return {{"retry-failed", "", "Run the failed cells again"},
          {"fresh", "", "Measure every selected cell again"},
          {"rebuild", "", "Build the revisions again, although they are cached"},
          {"jobs", "N", "Run this many groups side by side, each on its own cores (default 1)", 'j'}};
}

Options cluster_options() {
  return {
      {"on", "local|slurm", "Where to run (default local); slurm submits jobs with the options of the setting 'slurm'"},
      {"detach", "", "With --on slurm, return once the jobs are submitted"}};
}

void tell_detached(const Path& results, const std::string& command) {
  tell_line(
      fmt::format("'furlong status {0}' follows the jobs, 'furlong {1}' as before finishes the campaign, and 'furlong "
                  "cancel {0}' stops it",
                  shell_quote(short_path(results)), command));
}

RunOptions run_options_of(const Arguments& arguments) {
  RunOptions options{.retry_failed = arguments.has("retry-failed"),
                     .fresh = arguments.has("fresh"),
                     .rebuild = arguments.has("rebuild") ? Rebuild::all : Rebuild::missing,
                     .jobs = arguments.has("jobs") ? static_cast<size_t>(arguments.node("jobs").count(1)) : 1,
                     .on_slurm = arguments.text("on") == "slurm",
                     .detach = arguments.has("detach")};
  if (options.detach && !options.on_slurm) fail("--detach goes with --on slurm; on this machine, use nohup or tmux");
  if (options.jobs > 1 && options.on_slurm) {
    fail("-j is for this machine, and Slurm does its own scheduling; leave out -j");
  }
  return options;
}

std::string rounds_warning(const Plan& plan) {
  const size_t comparisons = plan.least_comparisons().first;
  const int needed = rounds_needed(comparisons);
  for (const Benchmark& benchmark : plan.campaign().benchmarks) {
    const RoundPolicy& policy = benchmark.policy;
    const int most = policy.most_rounds();
    const bool has_exact = std::ranges::any_of(benchmark.reading->metrics.declared(), &Metric::exact);
    if (benchmark.baseline.empty() || !policy.is_paired() || most >= needed || has_exact) continue;
    return fmt::format(
        "{} cannot prove a change: among {} that takes at least {}, so 'furlong check' could not fail; raise {}",
        counted(static_cast<size_t>(most), "round"), counted(comparisons, "comparison"), needed,
        policy.is_auto() ? "'max-rounds'" : "'rounds', or set it to auto");
  }
  return {};
}

bool any_selected_run_failed(const Store& store, const Selection& selection) {
  const std::vector<StoredCell> cells = store.failed_cells();
  return std::ranges::any_of(cells,
                             [&](const StoredCell& cell) { return selection.keeps_cell(cell.benchmark, cell.keys); });
}

}  // namespace furlong
