#include "runner/session.hpp"

#include "analysis/analysis.hpp"
#include "executor/campaign_scheduler.hpp"
#include "executor/process_worker.hpp"
#include "executor/shared_files.hpp"
#include "process/instruction_count.hpp"
#include "process/interrupt.hpp"
#include "process/turns.hpp"
#include "revisions/checked_out.hpp"
#include "runner/store_recorder.hpp"

namespace furlong {
namespace {

/// The campaign has failed, so the rest of it is not run. The message says why.
struct EndedEarly : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void tell_of_uncommitted_changes(const Builds& builds, const std::string& checked_out, Progress& progress) {
  for (const Builds::Build& build : builds.all()) {
    const Revision* revision = build.revision;
    const bool is_named_by_user = revision != nullptr && revision->ref != revision->commit;
    if (!is_named_by_user || revision->commit != checked_out) continue;
    progress.note(fmt::format(
        "{} is measured as it was committed, without the working tree's changes; 'furlong diff' measures those",
        revision->ref));
    return;
  }
}

void tell_of_wrappers(const Campaign& campaign, Progress& progress) {
  for (const Benchmark& benchmark : campaign.benchmarks) {
    if (benchmark.commands.run.wrapper.empty()) continue;
    progress.note(
        fmt::format("behind {} only the files that the command names are watched; list others under 'depends'",
                    benchmark.commands.run.wrapper));
    return;
  }
}

void play_and_commit(GroupScheduler& scheduler, const GroupPlan& group, Host& host, StoreRecorder& recorder,
                     const CampaignLimits& limits) {
  ProcessWorker worker(group, host);
  try {
    scheduler.play(worker, recorder, limits);
  } catch (const Interrupted&) {
    recorder.commit();
    throw;
  } catch (const CodeChanged&) {
    recorder.commit();
    throw;
  } catch (const EndedEarly&) {
    recorder.commit();
    throw;
  }
  recorder.commit();
}

}  // namespace

Session::Session(Plan& plan, StoreWriter& store, RunOptions options, Progress& progress)
    : plan_(plan),
      store_(store),
      options_(std::move(options)),
      progress_(progress),
      deadline_(deadline_after(plan.campaign().budget)),
      cpu_sets_(options_.jobs > 1 ? split_cpus(options_.jobs) : std::vector<std::vector<int>>{}),
      cluster_(store, progress) {}

bool Session::begin() {
  for (const BenchmarkInfo& benchmark : plan_.definitions()) {
    if (benchmark.metrics.measure() == Measure::instructions && !options_.on_slurm)
      require_valgrind();  // before the builds
  }
  replay_journals(store_);
  for (const Run& run : recover_unfinished(store_, boot_id())) {
    progress_.warn(fmt::format("{}: {}", cell_label(run.benchmark, run.cell), run.evidence));
  }
  // Before the builds, which could change the programs under those jobs.
  if (cluster_.catch_up()) {
    progress_.note(std::string("Slurm still has jobs of this campaign") +
                   (options_.detach ? ", so nothing was submitted; for more, run again once they have ended" : ""));
    if (options_.detach) return false;
    cluster_.wait();
  }
  if (const std::optional<CheckedOut> head = checked_out(plan_.campaign().benchmarks.front().folder)) {
    invocation_.commit = head->commit;
    invocation_.dirty = head->dirty;
    if (head->dirty) tell_of_uncommitted_changes(plan_.builds(), head->commit, progress_);
  }
  plan_.builds().run(progress_, options_.rebuild, options_.rebuilt);

  open_hosts();
  return true;
}

void Session::take_stock(Progress* progress) {
  pending_ = reconcile(plan_, store_, options_, hosts_.front(), normaliser_, progress);
}

bool Session::run() {
  if (!begin()) return false;
  take_stock(&progress_);
  if (!pending_.entries.empty() && !options_.is_step) tell_of_wrappers(plan_.campaign(), progress_);
  refuse_shared_files();
  if (options_.on_slurm) return play_on_slurm();
  while (true) {
    try {
      play_here();
      return true;
    } catch (const EndedEarly& reason) {
      progress_.note(reason.what());
      ended_early_ = true;
      return true;
    } catch (const CodeChanged& change) {
      progress_.warn(std::string(change.what()) + ", so what used it is measured again");
    }
    plan_.forget_files();
    options_.fresh = false;
    take_stock(&progress_);
  }
}

void Session::refuse_shared_files() const {
  SharedFileCheck check(plan_.probes(), options_.on_slurm || !cpu_sets_.empty());
  for (size_t index = 0; index < pending_.entries.size(); ++index) {
    const Benchmark& benchmark = pending_.entries[index].group->front().benchmark();
    if (check.concerns(*benchmark.reader_config) && pending_.schedules[index].wants_more(0))
      check.add(group_plan(index));
  }
}

void Session::open_hosts() {
  for (size_t worker = 0; worker < std::max<size_t>(cpu_sets_.size(), 1); ++worker) {
    RunningFolder& running = running_.emplace_back(store_.folder(), worker, boot_id());
    const auto starting = [this, &running](const Run& run) {
      running.note(run);
      progress_.working_on(cell_label(run.benchmark, run.cell) + (run.is_warm_up() ? " (warm-up)" : ""));
    };
    WorkEvents events{starting, [this] { progress_.tick(); }, [this](const std::string& text) { progress_.warn(text); },
                      [this](const Keys& facts) { return store_.save_machine(facts); },
                      [this] { stop_after_failures(); }};
    Keys facts;
    if (!cpu_sets_.empty()) {
      facts = {{"jobs", std::to_string(cpu_sets_.size())},
               {"cpus", fmt::format("{}", fmt::join(cpu_sets_[worker], ","))}};
    }
    hosts_.emplace_back(store_.folder(), running.path(), plan_.probes(), std::move(events), std::move(facts));
    hosts_.back().invocation = invocation_;
    if (store_.is_on_disk() && !options_.on_slurm) hosts_.back().observer.emplace(hosts_.back().events.warn);
  }
}

bool Session::has_auto_rounds() const {
  return std::ranges::any_of(schedules(), [](const GroupScheduler& schedule) { return schedule.policy().is_auto(); });
}

CampaignScheduler Session::scheduler() const {
  const size_t own = CampaignScheduler(schedules(), {}, std::nullopt).comparisons().known();
  const size_t stored = has_auto_rounds() ? count_comparisons(store_.results()) : 0;
  return {schedules(), {.elsewhere = stored - std::min(stored, own)}, deadline_};
}

GroupPlan Session::group_plan(size_t index) const {
  return plan_.group_plan(*pending_.entries[index].group, pending_.entries[index].fingerprints);
}

void Session::play_here() {
  const bool any_auto = has_auto_rounds();
  CampaignScheduler scheduler = this->scheduler();
  const size_t least = std::max(scheduler.comparisons().known(), plan_.least_comparisons().known());
  std::vector<size_t> left(pending_.schedules.size());
  size_t total = 0;
  const auto recount = [&](size_t index, size_t comparisons) {
    total -= left[index];
    left[index] = pending_.schedules[index].runs_left(comparisons);
    total += left[index];
  };
  for (const GroupScheduler& group : schedules())
    stop_at_regression(group, std::max(least, scheduler.comparisons().expected()));
  for (const size_t index : scheduler.pending()) recount(index, least);
  if (total == 0) {
    if (!options_.is_step) tell_nothing_to_run();
    return;
  }
  progress_.expect(total, any_auto, pending_.seconds_each);

  for (Host& host : hosts_) {
    if (host.observer) host.observer->expect(plan_.fingerprinter().own_programs());
  }
  scheduler.side_by_side(cpu_sets_);
  scheduler.run([&](size_t index, const CampaignLimits& limits, size_t job) {
    StoreRecorder recorder(store_, running_[job], progress_);
    recorder.on_progress = [&](size_t comparisons) {
      recount(index, comparisons);
      progress_.expect(total, any_auto, pending_.seconds_each);
      if (comparisons > 0) stop_at_regression(pending_.schedules[index], comparisons);
    };
    recorder.on_result = [this](const Run& run) { failures_in_a_row_ = run.usable() ? 0 : failures_in_a_row_ + 1; };
    const GroupPlan group = group_plan(index);
    play_and_commit(pending_.schedules[index], group, hosts_[job], recorder, limits);
    const size_t expected = limits.comparisons(pending_.schedules[index].comparisons());
    stop_at_regression(pending_.schedules[index], expected);
    suggest_undecided(pending_.schedules[index], group, expected);
    total -= std::exchange(left[index], 0);
    progress_.expect(total, any_auto, pending_.seconds_each);
  });
  for (Host& host : hosts_) {
    if (host.observer) host.observer->refuse_changes();  // during the last run
  }
  warn_if_out_of_budget(scheduler);
}

void Session::run_one(size_t group, size_t variant, const SingleRound& round) {
  PendingWork::Entry& entry = pending_.entries[group];
  const Cell& cell = (*entry.group)[variant];
  BenchmarkInfo once = plan_.definition(cell.benchmark());
  once.policy.rounds = 1;
  std::vector<Keys> cells;
  for (const Cell& each : *entry.group) cells.push_back(each.keys());
  std::vector<bool> selected(cells.size());
  selected[variant] = true;
  GroupScheduler scheduler(once, std::move(cells), std::move(selected), normaliser_,
                           cell.benchmark().reader_config->retries_by_status());
  scheduler.take_part_in(round);
  StoreRecorder recorder(store_, running_.front(), progress_);
  recorder.on_result = [&](const Run& run) { entry.runs[variant].push_back(run); };
  Host& host = hosts_.front();
  if (host.observer && !host.lap_started) host.observer->expect(plan_.fingerprinter().own_programs());
  try {
    play_and_commit(scheduler, group_plan(group), host, recorder, {});
  } catch (const CodeChanged& change) {
    fail(
        "{}, so the runs so far are out of date; start again, and first run 'furlong keep' if the change cannot move "
        "the results",
        change.what());
  }
}

void Session::stop_after_failures() const {
  const std::optional<int> most = plan_.campaign().stop_after;
  if (!most || failures_in_a_row_ < *most || options_.is_step) return;
  throw EndedEarly(
      fmt::format("stopping after {} in a row ('stop-after'); mend the cause, and then --retry-failed repeats the "
                  "failed runs and makes the rest",
                  counted(static_cast<size_t>(failures_in_a_row_), "failed run")));
}

void Session::stop_at_regression(const GroupScheduler& group, size_t comparisons) const {
  if (!options_.fail_fast || group.contest() == nullptr) return;
  for (const Keys& keys : group.contest()->regressions(group.level(comparisons))) {
    const Keys all = keys.with({{benchmark_key, group.benchmark()}});
    const auto may_accept = [&](const AcceptRule& each) { return each.up_to && each.match.matches(all); };
    const BenchmarkInfo& own = *std::ranges::find(plan_.definitions(), group.benchmark(), &BenchmarkInfo::name);
    if (plan_.selection().keeps(all) && std::ranges::none_of(own.accept_rules, may_accept))
      throw EndedEarly(fmt::format("stopping, as {} is worse; without --fail-fast the rest is measured too",
                                   cell_label(group.benchmark(), keys)));
  }
}

/// It pays where a suite went on for long, and for the sake of a few of its tests.
void Session::suggest_undecided(const GroupScheduler& group, const GroupPlan& plan, size_t comparisons) {
  constexpr int many_rounds = 60;
  constexpr size_t many_tests = 5;
  if (has_suggested_undecided_ || options_.is_step || !group.policy().is_auto() || group.rounds_done() < many_rounds ||
      plan.variants.front().run.uses("undecided"))
    return;
  std::set<std::string> tests;
  for (const Contest::Series& series : group.contest()->series()) tests.insert(series.keys.get(test_key));
  const std::optional<Strings> open = UntilVerdicts(false).tests(*group.contest(), group.selected(), comparisons);
  if (tests.size() < many_tests || (open && 2 * open->size() > tests.size())) return;
  has_suggested_undecided_ = true;
  progress_.note(fmt::format(
      "all {} ran in each of {} rounds; give the program's filter {{undecided}} to repeat only those that need it",
      counted(tests.size(), "test"), group.rounds_done()));
}

void Session::tell_nothing_to_run() {
  if (std::ranges::any_of(plan_.builds().all(), [](const Builds::Build& build) { return !build.failure.empty(); })) {
    progress_.note("nothing can run until the build works");
    return;
  }
  progress_.note(std::string("nothing to run: every selected cell has its results") +
                 (store_.failed_cells().empty() ? "" : "; --retry-failed repeats those that failed"));
}

void Session::warn_if_out_of_budget(const CampaignScheduler& scheduler) {
  if (!deadline_ || options_.is_step) return;
  size_t undecided = 0;
  size_t runs_left = 0;
  for (const size_t index : scheduler.pending()) {
    if (schedules()[index].policy().is_auto()) {
      ++undecided;
    } else {
      runs_left += schedules()[index].runs_left(0);
    }
  }
  if (undecided > 0) {
    progress_.warn(fmt::format("the budget ran out with {} undecided; the same command again adds rounds",
                               counted(undecided, "group")));
  }
  if (runs_left > 0) {
    progress_.warn(fmt::format("the budget ran out with {} left to make; repeat the command to go on from here",
                               counted(runs_left, "run")));
  }
}

bool any_selected_run_failed(const Store& store, const Plan& plan) {
  // The folder may hold another campaign's benchmarks too.
  return std::ranges::any_of(store.failed_cells(), [&](const StoredCell& cell) {
    return std::ranges::count(plan.definitions(), cell.benchmark, &BenchmarkInfo::name) > 0 &&
           plan.selection().keeps_cell(cell.benchmark, cell.keys);
  });
}

}  // namespace furlong
