#include "executor/campaign_scheduler.hpp"
#include "executor/process_worker.hpp"
#include "runner/slurm/batch.hpp"
#include "runner/slurm/preemption.hpp"
#include "store/running.hpp"

namespace furlong {
namespace {

/// Slurm signals all of a job's processes, so a command can end, even with status 0, before furlong hears of it. The
/// note of the run in hand then stands for it.
void throw_if_job_is_ending(const Run& run) {
  const bool was_signalled = run.ending.signal || run.ending.exit_code > 128 || run.status == status::lost;
  if (run.failed()) wait_for(-1, was_signalled ? 1 : 0.05);
  throw_if_interrupted();
  if (run.status == status::interrupted) throw Interrupted();
}

class FileRecorder : public Recorder {
 public:
  FileRecorder(const SlurmBatch& batch, size_t task, const PreemptionWatch& preemption)
      : batch_(batch), task_(task), preemption_(preemption) {
    while (path_exists(batch.record_file(task, written_))) {
      earlier.push_back(read_record(batch.record_file(task, written_++)));
    }
  }

  void begin(const Round& round) override { round_ = round; }
  void record(const Run& run, const Strings& replaced) override {
    if (!preemption_.has_seen_it()) throw_if_job_is_ending(run);
    write({run, run.round_id.empty() ? std::nullopt : round_, replaced, machines[run.machine]});
  }
  void write(const RunRecord& record) {
    write_file(batch_.record_file(task_, written_), record_to_text(record), true);
    ++written_;
  }

  std::vector<RunRecord> earlier;  ///< From before a requeue.
  std::map<std::string, Keys> machines;

 private:
  const SlurmBatch& batch_;
  size_t task_;
  const PreemptionWatch& preemption_;
  size_t written_ = 0;
  std::optional<Round> round_;
};

void add_earlier_runs(NodeTask& task, const std::vector<RunRecord>& records) {
  std::set<std::string> replaced;
  RoundLedger rounds;
  std::multimap<std::string, const RunRecord*> by_cell;
  for (const RunRecord& record : records) {
    if (record.only_amends) continue;
    if (record.round) rounds.add(record.round->id, record.round->members.size(), record.run.ending.status);
    if (record.run.status == status::interrupted) continue;
    replaced.insert(record.replaced.begin(), record.replaced.end());
    by_cell.emplace(cell_identity(record.run.benchmark, record.run.cell), &record);
  }
  for (NodeTask::Share& group : task.groups) {
    for (size_t i = 0; i < group.runs.size(); ++i) {
      for (auto [at, end] = by_cell.equal_range(cell_identity(group.plan.benchmark, group.plan.variants[i].cell));
           at != end; ++at) {
        group.runs[i].emplace_back(at->second->run).state.paired = rounds.is_paired(at->second->run);
      }
      std::erase_if(group.runs[i], [&](const Run& run) { return replaced.contains(run.id); });
    }
  }
}

std::vector<GroupScheduler> schedulers_of(const NodeTask& task, std::deque<BenchmarkInfo>& definitions,
                                          Normaliser& normaliser) {
  for (const NodeTask::Rules& rules : task.benchmarks) {
    definitions.push_back({.name = rules.benchmark,
                           .metrics = rules.reader_config->metrics,
                           .baseline = rules.baseline,
                           .policy = rules.policy});
    normaliser.agreement(rules.benchmark) = rules.agreement;
  }
  std::vector<GroupScheduler> schedules;
  for (const auto& [plan, selected, runs] : task.groups) {
    const auto at = std::ranges::find(task.benchmarks, plan.benchmark, &NodeTask::Rules::benchmark);
    std::vector<Keys> cells;
    std::vector<bool> flags;
    for (const Variant& variant : plan.variants) {
      flags.push_back(contains(selected, cells.size()));
      cells.push_back(variant.cell);
    }
    const BenchmarkInfo& benchmark = definitions[at - task.benchmarks.begin()];
    schedules.emplace_back(benchmark, cells, flags, normaliser, at->reader_config->retries_by_status());
    schedules.back().resume(runs);
    if (task.only_fill) schedules.back().only_fill();
  }
  return schedules;
}

}  // namespace

void work_on_task(const SlurmBatch& batch, size_t number, const std::function<void(const std::string&)>& warn) {
  if (batch.is_cancelled()) return;
  NodeTask task = task_from_text(read_file(batch.task_file(number), largest_batch_file));
  PreemptionWatch preemption;
  FileRecorder recorder(batch, number, preemption);
  for (const UnfinishedRun& unfinished : noted_runs(batch.task_folder(number))) {
    const auto is_it = [&](const RunRecord& record) { return record.run.id == unfinished.run.id; };
    if (unfinished.run.is_warm_up() || std::ranges::any_of(recorder.earlier, is_it)) continue;
    const std::string why = "its Slurm job was requeued during this run";
    recorder.write({settle_unfinished(unfinished, batch.results(), status::interrupted, why)});
  }
  add_earlier_runs(task, std::exchange(recorder.earlier, {}));
  std::deque<BenchmarkInfo> definitions;
  Normaliser normaliser;
  std::vector<GroupScheduler> schedules = schedulers_of(task, definitions, normaliser);

  RunningFolder running(batch.task_folder(number), 0, boot_id());
  running.keep(true);
  Probes probes(batch.results());
  const auto save_machine = [&](const Keys& facts) {
    return recorder.machines.try_emplace(machine_digest(facts), facts).first->first;
  };
  const std::string* node = environment().find("SLURMD_NODENAME");
  Host host(batch.results(), running.path(), probes,
            {[&](const Run& run) { running.note(run); }, {}, warn, save_machine},
            node != nullptr ? Keys{{"node", *node}} : Keys{});
  host.invocation = task.invocation;
  CampaignScheduler scheduler(schedules, task.others, Budget(task.budget));

  // A job can wait for days, and its runs would be stored as those of the programs that were there at its submission.
  host.observer = std::make_shared<Observer>(PathNames(task.project, batch.results()), task.variables,
                                             Observer::Contents(task.programs.begin(), task.programs.end()));
  host.events.amend = [&](const Amendment& amendment) {
    RunRecord record{.run = {}, .only_amends = true};
    record.run.id = amendment.run;
    record.run.observation.files = amendment.files;
    recorder.write(record);
  };
  scheduler.keep_together(mapped(task.groups, [](const NodeTask::Share& group) { return group.plan.reused_service; }));
  scheduler.run([&](size_t index, const CampaignLimits& limits, size_t /*worker*/) {
    ProcessWorker worker(task.groups[index].plan, host);
    PreemptibleWorker preemptible(worker, preemption);
    try {
      schedules[index].play(preemptible, recorder, limits);
    } catch (const InputChanged& change) {
      fail("{} has changed since this job was submitted, so it stops; run again to measure the new one",
           join_some(change.names, 3));
    }
  });
  host.stop_kept_service();
  batch.mark_done(number);
}

}  // namespace furlong
