#include "runner/pending_work.hpp"

#include "analysis/analysis.hpp"
#include "executor/shared_files.hpp"

namespace furlong {

PendingWork::PendingWork(const BuiltPlan& built, AppliedPlan applied)
    : normaliser(std::make_unique<Normaliser>(built.store.normaliser())) {
  const RunOptions& options = built.options;
  SharedFileCheck check(built.plan.probes(), options.on_slurm || options.jobs > 1);
  double timed = 0;
  for (PlannedGroup& planned : applied.groups) {
    for (const Run& run : planned.runs | std::views::join) {
      if (const std::optional<double> seconds = run.seconds_of(wall_time))
        seconds_each += (*seconds - seconds_each) / ++timed;
    }
    GroupScheduler scheduler = built.plan.scheduler(*planned.group, planned.runs, options.fill, *normaliser);
    if (options.stop_rule) scheduler.stop_by(options.stop_rule);
    if (scheduler.contest() == nullptr && !scheduler.wants_more(0)) continue;
    if (!options.on_slurm) planned.runs.clear();
    groups.push_back(std::move(planned));
    if (check.concerns(*groups.back().group->front().benchmark().reader_config) && scheduler.wants_more(0))
      check.add(group_plan(built.plan, groups.size() - 1));
    schedules.push_back(std::move(scheduler));
  }
}

Strings PendingWork::reused_services(const Plan& plan) const {
  Strings services(groups.size());
  for (size_t index = 0; index < groups.size(); ++index) {
    if (groups[index].group->front().benchmark().reuses_service)
      services[index] = group_plan(plan, index).reused_service;
  }
  return services;
}

bool PendingWork::has_auto_rounds() const {
  return std::ranges::any_of(schedules, [](const GroupScheduler& schedule) { return schedule.policy().is_auto(); });
}

CampaignScheduler PendingWork::scheduler(const BuiltPlan& built) const {
  const size_t own = CampaignScheduler(schedules, {}).comparisons().known();
  const size_t stored = has_auto_rounds() ? count_comparisons(built.store.results()) : 0;
  return {schedules, {.elsewhere = stored - std::min(stored, own)}, built.budget};
}

}  // namespace furlong
