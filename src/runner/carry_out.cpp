#include "runner/carry_out.hpp"

#include "analysis/analysis.hpp"
#include "runner/slurm/cluster.hpp"
#include "runner/this_machine.hpp"

namespace furlong {
namespace {

void tell_of_untraced(const Plan& plan, Progress& progress) {
  Strings reasons;
  for (const Benchmark& benchmark : plan.campaign().benchmarks) {
    const auto group =
        std::ranges::find(plan.groups(), &benchmark, [](const Group& each) { return &each.front().benchmark(); });
    if (group != plan.groups().end()) add_once(reasons, why_untraced(group->front().commands().run));
  }
  std::erase(reasons, "");
  for (const std::string& why : reasons) progress.note(fixed_rule(why));
}

void refuse_restless_inputs(const InputChanged& change, std::map<std::string, int>& changes) {
  constexpr int most_changes = 5;
  for (const std::string& name : change.names) {
    if (++changes[name] <= most_changes) continue;
    fail(
        "{} keeps changing, so no run that uses it stays current; have what writes it wait, or if it cannot move a "
        "result, add '!{}' to 'depends'",
        name, name.substr(0, name.find_last_not_of('/') + 1));
  }
}

/// It pays where a suite went on for long, and for the sake of a few of its tests.
void suggest_undecided(const PendingWork& work, Progress& progress) {
  constexpr int many_rounds = 60;
  constexpr size_t many_tests = 5;
  const size_t comparisons = CampaignScheduler(work.schedules, {}).comparisons().known();
  for (size_t i = 0; i < work.schedules.size(); ++i) {
    const GroupScheduler& group = work.schedules[i];
    if (!group.policy().is_auto() || group.rounds_done() < many_rounds ||
        work.groups[i].group->front().benchmark().commands.run.uses("undecided"))
      continue;
    std::set<std::string> tests;
    for (const Contest::Series& series : group.contest()->series()) tests.insert(series.keys.get(test_key));
    const std::optional<Strings> open = UntilVerdicts(false).tests(*group.contest(), group.selected(), comparisons);
    if (tests.size() < many_tests || (open && 2 * open->size() > tests.size())) continue;
    return progress.note(fmt::format(
        "all {} ran in each of {} rounds; give the program's filter {{undecided}} to repeat only those that need it",
        counted(tests.size(), "test"), group.rounds_done()));
  }
}

std::string why_nothing_ran(const BuiltPlan& built) {
  if (std::ranges::any_of(built.plan.builds().all(), [](const Builds::Build& build) { return !build.failure.empty(); }))
    return "nothing can run until the build works";
  return std::string("nothing to run: every selected cell has its results") +
         (built.store.failed_cells().empty() ? "" : "; --retry-failed repeats those that failed");
}

void warn_of_unfinished(const PendingWork& work, const std::vector<size_t>& unfinished, Progress& progress) {
  size_t undecided = 0;
  size_t runs_left = 0;
  for (const size_t index : unfinished) {
    if (work.schedules[index].policy().is_auto()) {
      ++undecided;
    } else {
      runs_left += work.schedules[index].runs_left(0);
    }
  }
  if (undecided > 0) {
    progress.warn(fmt::format("the budget ran out with {} undecided; the same command again adds rounds",
                              counted(undecided, "group")));
  }
  if (runs_left > 0) {
    progress.warn(fmt::format("the budget ran out with {} left to make; repeat the command to go on from here",
                              counted(runs_left, "run")));
  }
}

}  // namespace

Played play_plan(const BuiltPlan& built, AppliedPlan applied) {
  if (built.options.on_slurm) return play_on_slurm(built, std::move(applied));
  Played played;
  std::map<std::string, int> changes;
  for (PendingWork* work = &played.work.emplace(built, std::move(applied));;) {
    try {
      CampaignScheduler scheduler = work->scheduler(built);
      played.had_work |= !scheduler.pending().empty();
      ThisMachine(built).play(*work, scheduler);
      played.unfinished = scheduler.pending();
      return played;
    } catch (const EndedEarly& reason) {
      built.progress.note(reason.what());
      played.end = Played::End::ended_early;
      return played;
    } catch (const InputChanged& change) {
      refuse_restless_inputs(change, changes);
      built.progress.warn(std::string(change.what()) + ", so what used it is measured again");
    }
    built.plan.forget_files();
    AppliedPlan again = apply_plan(built, {.retry_failed = built.options.repeats.retry_failed});
    tell_all_news(built, again);
    work = &played.work.emplace(built, std::move(again));
  }
}

Played::End carry_out(Plan& plan, StoreWriter& store, const RunOptions& options, Progress& progress) {
  if (options.detach && Cluster(store, progress).catch_up()) {
    progress.note(
        "Slurm still has jobs of this campaign, so nothing was submitted; for more, run again once they have ended");
    return Played::End::left_with_slurm;
  }
  const BuiltPlan built = build_plan(plan, store, options, progress);
  AppliedPlan applied = apply_plan(built, options.repeats);
  tell_all_news(built, applied);
  const Played played = play_plan(built, std::move(applied));
  if (played.end != Played::End::finished || !played.work) return played.end;
  if (played.had_work) {
    tell_of_untraced(plan, progress);
    suggest_undecided(*played.work, progress);
  } else {
    progress.note(why_nothing_ran(built));
  }
  if (built.budget.is_limited()) warn_of_unfinished(*played.work, played.unfinished, progress);
  return played.end;
}

bool any_selected_run_failed(const Store& store, const Plan& plan) {
  if (std::ranges::any_of(plan.definitions(), &BenchmarkInfo::needs_same_output)) {  // no stored run shows that failure
    const Analysis analysis(store.results().only_of(plan.definitions()), {.contests = false});
    return std::ranges::any_of(analysis.cells(), [&](const CellSummary& cell) {
      return !cell.failures().empty() && plan.selection().keeps_cell(cell.benchmark(), cell.axes);
    });
  }
  // The folder may hold another campaign's benchmarks too.
  return std::ranges::any_of(store.failed_cells(), [&](const StoredCell& cell) {
    return std::ranges::count(plan.definitions(), cell.benchmark, &BenchmarkInfo::name) > 0 &&
           plan.selection().keeps_cell(cell.benchmark, cell.keys);
  });
}

}  // namespace furlong
