#include "runner/session.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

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

}  // namespace

std::vector<Cluster::Request> Session::requests_for(const std::vector<size_t>& groups) const {
  std::vector<Cluster::Request> requests;
  for (const size_t index : groups) {
    const Cell& cell = pending_.entries[index].group->front();
    const Benchmark& benchmark = cell.benchmark();
    Strings options{"--export=ALL"};
    for (const Template& option : benchmark.sbatch_options) options.push_back(cell.resolve(option).text());
    refuse_unexported_variables(*pending_.entries[index].group, options);
    const auto decides_sharing = [](const std::string& option) {
      return option.starts_with("--exclusive") || option == "--oversubscribe" || option == "-s";
    };
    if (benchmark.exclusive && std::ranges::none_of(options, decides_sharing)) options.emplace_back("--exclusive");
    const auto size = static_cast<size_t>(benchmark.groups_per_task);
    const auto alike = std::ranges::find_if(requests, [&](const Cluster::Request& other) {
      return other.options == options && other.groups_per_task == size;
    });
    (alike != requests.end() ? *alike : requests.emplace_back(Cluster::Request{options, size})).groups.push_back(index);
  }
  return requests;
}

NodeTask Session::task_for(const std::vector<size_t>& groups, size_t comparisons, size_t unseen) {
  NodeTask task{{}, {}, comparisons, unseen, {}};
  // Past this many they belong to single cells, and every node would read them all.
  if (const auto& programs = plan_.fingerprinter().own_programs(); programs.size() <= 100) {
    for (const auto& [file, digest] : programs) task.programs.set(file.native(), digest);
  }
  for (const size_t index : groups) {
    const GroupScheduler& schedule = schedules()[index];
    const Benchmark& benchmark = pending_.entries[index].group->front().benchmark();
    if (std::ranges::count(task.benchmarks, benchmark.name, &NodeTask::Rules::benchmark) == 0) {
      task.benchmarks.push_back({benchmark.name, benchmark.baseline, benchmark.policy, benchmark.reading});
    }
    NodeTask::Share& share =
        task.groups.emplace_back(NodeTask::Share{group_plan(index), {}, std::move(pending_.entries[index].runs)});
    for (size_t variant = 0; variant < share.runs.size(); ++variant) {
      if (schedule.selected()[variant]) share.selected.push_back(variant);
    }
    task.other_comparisons -= schedule.comparisons();
    task.other_unseen_groups -= schedule.is_unseen() ? 1 : 0;
  }
  return task;
}

bool Session::play_on_slurm() {
  plan_.builds().keep_for_jobs();
  const size_t least = plan_.least_comparisons().first;
  std::array<size_t, 2> standing{};  // runs left, and rounds done
  for (int pass = 0, fruitless = 0;; ++pass) {
    const CampaignScheduler scheduler = this->scheduler();
    const size_t comparisons = scheduler.comparisons();
    const double budget_left = deadline_ ? std::chrono::duration<double>(*deadline_ - Pace::Clock::now()).count() : 1;
    std::vector<size_t> pending = scheduler.pending();
    // Time in the queue is not held against a group that has had no round.
    const auto has_had_its_time = [&](size_t index) {
      return pass > 0 && budget_left <= 0 && schedules()[index].policy().is_auto() &&
             schedules()[index].rounds_done() > 0;
    };
    std::erase_if(pending, has_had_its_time);
    if (pending.empty()) {
      if (pass == 0) tell_nothing_to_run();
      warn_if_out_of_budget(scheduler);
      return true;
    }
    const auto before = std::exchange(standing, {});
    size_t unseen = 0;
    for (const size_t index : pending) {
      standing[0] += schedules()[index].runs_left(std::max(comparisons, least));
      standing[1] += schedules()[index].rounds_done();
      unseen += schedules()[index].is_unseen() ? 1 : 0;
    }
    fruitless = standing == before ? fruitless + 1 : 0;
    if (fruitless == 2) {
      fail(
          "Slurm's jobs ended twice without getting any further; see that the nodes share {} and can run this furlong, "
          "and that a round fits into the time limit\n{}",
          short_path(store_.folder()), cluster_.last_words());
    }
    progress_.expect(standing[0], has_auto_rounds(), 0);
    try {
      cluster_.submit(requests_for(pending), [&](const std::vector<size_t>& groups, double share) {
        NodeTask task = task_for(groups, comparisons, unseen);
        if (deadline_) task.budget = (pass == 0 || budget_left <= 0 ? *plan_.campaign().budget : budget_left) * share;
        return task;
      });
    } catch (const Interrupted&) {
      cluster_.wait();  // which cancels what was submitted
      throw;
    }
    if (options_.detach) return false;
    cluster_.wait();
    options_.fresh = options_.retry_failed = false;
    pending_ = reconcile(plan_, store_, options_, places_.front(), nullptr);
  }
}

}  // namespace furlong
