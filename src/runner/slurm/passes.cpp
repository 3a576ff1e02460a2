#include "process/digests.hpp"
#include "process/interrupt.hpp"
#include "runner/carry_out.hpp"
#include "runner/slurm/cluster.hpp"

namespace furlong {
namespace {

constexpr int repeats_after_preemption = 5;

/// If a pass leaves this as it was, the jobs got no further.
struct WorkLeft {
  size_t runs_left = 0;
  int rounds_done = 0;
  bool operator==(const WorkLeft&) const = default;
};

/// Values of furlong's environment are never stored, so a node takes them from the job's own.
void refuse_unexported_variables(const Group& group, const Strings& options) {
  const Strings exported = split_list(sbatch_option(options, "export", '\0'));
  if (std::ranges::any_of(exported, [](const std::string& word) { return lower(word) == "all"; })) return;
  const Commands commands = group.front().commands();
  for (const Command* command : commands.all()) {
    if (commands.build && command == &*commands.build) continue;
    for (const Template* text : command->templates()) {
      for (const Slot& slot : text->slots()) {
        if (!slot.name.starts_with('$') || contains(exported, slot.name.substr(1))) continue;
        fail(text->place(), "{} would not reach the nodes; add it to 'export' under 'slurm'", slot.name.substr(1));
      }
    }
  }
}

std::vector<Cluster::Request> requests_for(const PendingWork& work, const std::vector<size_t>& groups) {
  std::vector<Cluster::Request> requests;
  for (const size_t index : groups) {
    const Cell& cell = work.groups[index].group->front();
    const Benchmark& benchmark = cell.benchmark();
    Strings options{"--export=ALL"};
    for (const Template& option : benchmark.sbatch_options) options.push_back(cell.resolve(option).text());
    refuse_unexported_variables(*work.groups[index].group, options);
    const auto decides_sharing = [](const std::string& option) {
      return option.starts_with("--exclusive") || option == "--oversubscribe" || option == "-s";
    };
    if (benchmark.exclusive && std::ranges::none_of(options, decides_sharing)) options.emplace_back("--exclusive");
    const auto size = static_cast<size_t>(benchmark.groups_per_task);
    const auto alike = std::ranges::find_if(requests, [&](const Cluster::Request& other) {
      return other.options == options && other.groups_per_task == size;
    });
    if (alike != requests.end()) {
      alike->groups.push_back(index);
    } else {
      requests.push_back({options, size, {index}});
    }
  }
  return requests;
}

NodeTask task_for(const BuiltPlan& built, PendingWork& work, const std::vector<size_t>& groups,
                  const ComparisonCount& comparisons) {
  NodeTask task{{}, {}, comparisons, built.invocation, {}};
  task.only_fill = built.options.fill;
  task.project = built.plan.project();
  task.variables = variables_of(built);
  for (const Path& file : built.plan.fingerprinter().own_programs()) {
    if (task.programs.size() == 1000) break;  // so many belong to single cells, and every task would carry them all
    task.programs.set(file.native(), content_digest(file));
  }
  for (const size_t index : groups) {
    const GroupScheduler& schedule = work.schedules[index];
    const Benchmark& benchmark = work.groups[index].group->front().benchmark();
    if (std::ranges::count(task.benchmarks, benchmark.name, &NodeTask::Rules::benchmark) == 0) {
      task.benchmarks.push_back({benchmark.name, benchmark.baseline, benchmark.policy, benchmark.reader_config,
                                 work.normaliser->agreement(benchmark.name)});
    }
    NodeTask::Share& share = task.groups.emplace_back(
        NodeTask::Share{work.group_plan(built.plan, index), {}, std::move(work.groups[index].runs)});
    for (Run& run : share.runs | std::views::join) run.observation = {};  // a node has no use for it
    for (size_t variant = 0; variant < share.runs.size(); ++variant) {
      if (schedule.selected()[variant]) share.selected.push_back(variant);
    }
    task.others -= schedule.comparisons();
  }
  return task;
}

}  // namespace

Played play_on_slurm(const BuiltPlan& built, AppliedPlan applied) {
  Played played;
  PendingWork* work_now = &played.work.emplace(built, std::move(applied));
  Cluster cluster(built.store, built.progress);
  built.plan.builds().keep_for_jobs();
  if (built.plan.campaign().stop_after)
    built.progress.warn("'stop-after' is for this machine, so it does not stop Slurm's jobs");
  const size_t least = built.plan.least_comparisons().known();
  WorkLeft work_left;
  bool had_room = true;
  for (int pass = 0, fruitless = 0;; ++pass) {
    PendingWork& work = *work_now;
    const CampaignScheduler scheduler = work.scheduler(built);
    ComparisonCount comparisons = scheduler.comparisons();
    const double budget_left = built.budget.seconds_left().value_or(1);
    std::vector<size_t> pending = scheduler.pending();
    // Under `auto`, time in the queue is not held against a group that has had no round.
    const auto has_had_its_time = [&](size_t index) {
      const GroupScheduler& schedule = work.schedules[index];
      return pass > 0 && budget_left <= 0 && (!schedule.policy().is_auto() || schedule.rounds_done() > 0);
    };
    std::erase_if(pending, has_had_its_time);
    if (pending.empty()) {
      played.unfinished = scheduler.pending();
      return played;
    }
    const WorkLeft before = std::exchange(work_left, {});
    comparisons.unseen_groups = 0;  // only those that are to run can yet show theirs
    for (const size_t index : pending) {
      work_left.runs_left += work.schedules[index].runs_left(std::max(comparisons.known(), least));
      work_left.rounds_done += work.schedules[index].rounds_done();
      comparisons.unseen_groups += work.schedules[index].comparisons().unseen_groups;
    }
    if (had_room) fruitless = work_left == before ? fruitless + 1 : 0;
    if (fruitless > repeats_after_preemption) {
      fail(
          "Slurm preempted the jobs {} times before they got any further; run again, or choose a partition or QOS that "
          "is not preempted",
          fruitless);
    }
    if (fruitless >= 2 && !cluster.was_disturbed()) {
      fail(
          "Slurm's jobs ended twice without getting any further; see that the nodes share {} and can run this furlong, "
          "and that a round fits into the time limit\n{}",
          short_path(built.store.folder()), cluster.last_words());
    }
    built.progress.expect(work_left.runs_left, work.has_auto_rounds(), 0);
    played.had_work = true;
    try {
      const HasWorkToFinish until_submitted;
      had_room = cluster.submit(requests_for(work, pending), [&](const std::vector<size_t>& groups, double share) {
        NodeTask task = task_for(built, work, groups, comparisons);
        if (built.budget.is_limited())
          task.budget = (pass == 0 || budget_left <= 0 ? *built.plan.campaign().budget : budget_left) * share;
        return task;
      });
    } catch (const Interrupted&) {
      cluster.wait();  // which cancels what was submitted
      throw;
    }
    if (built.options.detach) return {Played::End::left_with_slurm};
    cluster.wait();
    work_now = &played.work.emplace(built, apply_plan(built));
  }
}

}  // namespace furlong
