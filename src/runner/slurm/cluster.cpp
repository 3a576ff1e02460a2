#include "runner/slurm/cluster.hpp"

#include <unistd.h>
#include <csignal>

#include "extract/log/log.hpp"
#include "model/layout.hpp"
#include "process/interrupt.hpp"
#include "runner/store_recorder.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

/// Enough that nodes which finish early find more to do, and few enough that short groups do not wait on the scheduler.
constexpr size_t tasks_per_node = 4;

double seconds_since(Budget::Clock::time_point then) {
  return std::chrono::duration<double>(Budget::Clock::now() - then).count();
}

Submission submit_tasks(const SlurmBatch& batch, Strings options, size_t first, size_t count, bool as_array) {
  options.insert(options.end(), {"--job-name=" + batch.jobs().name, "--chdir=" + batch.folder().string(),
                                 "--open-mode=append", as_array ? "--output=%A_%a.log" : "--output=%j.log"});
  // The limit is on the index, so every array starts at 0.
  if (as_array) options.push_back(fmt::format("--array=0-{}", count - 1));
  // srun would take these from furlong's own options: it would append to the user's files, and drop `env`.
  const std::string script =
      fmt::format("#!/bin/sh\nunset SLURM_OPEN_MODE\nexport SLURM_EXPORT_ENV=ALL\nexec {} $(({} + {}))\n",
                  shell_join({batch.program(), "work", batch.folder()}), first, as_array ? "SLURM_ARRAY_TASK_ID" : "0");
  return sbatch(std::move(options), script, batch.folder());
}

bool signals_only_steps(const Cluster::Request& request) {
  const std::string signal = sbatch_option(request.options, "signal");  // [FLAGS:]SIGNAL[@SECONDS]
  const size_t colon = signal.find(':');
  return !signal.empty() && (colon == signal.npos || !has_text(signal.substr(0, colon), "B"));
}

}  // namespace

bool Cluster::submit(const std::vector<Request>& requests, const MakeTask& make_task) {
  using Answer = Submission::Answer;
  std::vector<size_t> counts;
  size_t total = 0;
  size_t nodes = 1;
  Strings clusters;
  for (const Request& request : requests) {
    const size_t groups = request.groups.size();
    const size_t own_nodes = slurm_nodes(request.options);
    for (const std::string& cluster : slurm_clusters(request.options)) add_once(clusters, cluster);
    nodes = std::max(nodes, own_nodes);
    const size_t each = request.groups_per_task;
    counts.push_back(each > 0 ? (groups - 1) / each + 1 : std::min(groups, own_nodes * tasks_per_node));
    total += counts.back();
  }
  if (std::ranges::any_of(requests, signals_only_steps)) {
    fail(
        "Slurm would send 'signal' to the steps of srun and not to furlong, so a run that it cuts short could pass for "
        "a whole one; write 'signal: B:TERM@SECONDS'");
  }
  const size_t array_limit = slurm_array_limit(clusters);
  const Strings& options = requests.front().options;
  const std::string name = sbatch_option(options, "job-name");
  SlurmBatch batch = SlurmBatch::create(store_.folder(), name.empty() ? "furlong" : slug(name), clusters, total);

  Strings jobs;
  size_t first = 0;
  for (size_t i = 0; i < requests.size(); first += counts[i++]) {
    for (size_t task = 0; task < counts[i]; ++task) {
      std::vector<size_t> groups;  // dealt in turn, since neighbours tend to be alike in length
      for (size_t at = task; at < requests[i].groups.size(); at += counts[i]) groups.push_back(requests[i].groups[at]);
      make_folders(batch.task_folder(first + task));
      write_file(
          batch.task_file(first + task),
          task_to_text(make_task(groups, std::min(1.0, static_cast<double>(nodes) / static_cast<double>(total)))));
    }
    for (size_t start = 0, most = std::max<size_t>(array_limit, 1); start < counts[i]; start += most) {
      const Submission submission =
          submit_tasks(batch, requests[i].options, first + start, std::min(most, counts[i] - start), array_limit > 0);
      if (submission.answer == Answer::taken) {
        batch.add_cluster(submission.cluster);
        jobs.push_back(submission.job);
        continue;
      }
      if (jobs.empty() && submission.answer == Answer::refused) {
        finish(batch);
        fail(
            "sbatch refused the job; check the setting 'slurm', and if there are too many jobs, raise its "
            "'groups-per-task'\n{}",
            submission.message);
      }
      const bool is_full = submission.answer == Answer::queue_full;
      progress_.warn(
          fmt::format("{}sbatch did not take every task. The other tasks are submitted when these have ended. After "
                      "--detach, run again to submit them.\n{}",
                      is_full ? "Slurm's queue is full, so " : "", submission.message));
      return !is_full || !jobs.empty();
    }
  }
  progress_.note(fmt::format("submitted {} to Slurm as {} {}", counted(total, "task"),
                             jobs.size() == 1 ? "job" : "jobs", join_some(jobs)));
  return true;
}

void Cluster::warn_of_obstacles(const SlurmJobs::Counts& counts) {
  for (const std::string& reason : counts.obstacles) {
    if (contains(obstacles_, reason)) continue;
    obstacles_.push_back(reason);
    progress_.warn(
        fmt::format("Slurm will not start some tasks as things stand, for the reason '{}'; mend that with scontrol, or "
                    "cancel them and change the setting 'slurm'",
                    reason));
  }
}

SlurmBatch::Stored Cluster::tell_progress() const {
  return [this](const RunRecord& record) { progress_.finished(record.run, contains(record.replaced, record.run.id)); };
}

void Cluster::finish(SlurmBatch& batch) {
  const bool was_wanted = !batch.is_cancelled();
  const std::vector<Path> logs = batch.finish(store_, tell_progress());
  was_disturbed_ = batch.was_disturbed();
  if (logs.empty() || !was_wanted) return;
  last_words_ = Log("slurm", logs.back()).last_lines();
  progress_.warn(fmt::format("{} had something to say, in {}; the last:\n{}", counted(logs.size(), "Slurm task"),
                             short_path(logs.back().parent_path()), last_words_));
}

bool Cluster::catch_up() {
  bool any_left = false;
  for (SlurmBatch& batch : SlurmBatch::all_in(store_.folder())) {
    batch.collect(store_, [](const RunRecord&) {});
    const std::optional<SlurmJobs::Counts> counts =
        batch.tasks_done() == batch.tasks() ? SlurmJobs::Counts{} : batch.jobs().count();
    any_left |= !counts || !counts->none();
    if (counts) warn_of_obstacles(*counts);
    if (counts && counts->none()) finish(batch);
  }
  return any_left;
}

void Cluster::wait_for_end(SlurmBatch& batch, int tolerated_interrupts) {
  const auto start = Budget::Clock::now();
  auto asked = start;
  auto worked = start;
  bool was_silent = false;
  for (size_t done = 0;; progress_.tick()) {
    batch.collect(store_, tell_progress());
    const bool ends_soon = batch.tasks_done() == batch.tasks() || batch.is_cancelled();
    if (!ends_soon) worked = Budget::Clock::now();
    if (std::exchange(done, batch.tasks_done()) != batch.tasks_done()) {
      progress_.note(fmt::format("{} of {} finished", done, counted(batch.tasks(), "task")));
    }
    if (done == batch.tasks() && seconds_since(worked) > 10) return;
    // The controller serves a whole site, so the longer the wait, the more seldom it is asked.
    if (seconds_since(asked) >= (ends_soon ? std::clamp(seconds_since(worked) / 4, 0.2, 10.0)
                                           : std::clamp(seconds_since(start) / 20, 2.0, 60.0))) {
      const std::optional<SlurmJobs::Counts> counts = batch.jobs().count(tolerated_interrupts);
      asked = Budget::Clock::now();
      if (counts && counts->none()) return;
      if (!counts && !was_silent) {
        progress_.warn("Slurm does not answer; its jobs may still be running, so furlong goes on waiting");
      }
      was_silent = !counts;
      if (counts) warn_of_obstacles(*counts);
      if (counts) progress_.working_on(fmt::format("Slurm: {} running, {} queued", counts->running, counts->queued));
    }
    wait_for(-1, std::clamp(static_cast<double>(batch.tasks() - done) / 100, 0.2, 30.0), tolerated_interrupts);
    if (interrupt_count() > tolerated_interrupts) throw Interrupted();
  }
}

void Cluster::wait() {
  const HasWorkToFinish until_cancelled;
  try {
    for (SlurmBatch& batch : SlurmBatch::all_in(store_.folder())) {
      wait_for_end(batch, 0);
      const bool cancelled = batch.is_cancelled();
      finish(batch);
      if (cancelled) {
        fail(
            "the jobs were cancelled with 'furlong cancel'; finished runs are stored, and the next 'furlong run' does "
            "the rest");
      }
    }
  } catch (const Interrupted&) {
    if (interrupt_signal() == SIGHUP) throw;  // a lost connection is no wish to stop
    for (SlurmBatch& batch : SlurmBatch::all_in(store_.folder())) {
      progress_.note("cancelling the Slurm jobs");
      batch.mark_cancelled();
      if (!batch.jobs().cancel(1)) fail("Slurm does not answer, so jobs may be left; run 'furlong cancel' later");
      wait_for_end(batch, 1);
      finish(batch);
    }
    throw;
  }
}

void collect_if_possible(const Path& results) {
  if ((!is_folder(layout::slurm_batches(results)) && !has_journals(results)) || access(results.c_str(), W_OK) != 0 ||
      !FolderLock::holder(results).empty()) {
    return;
  }
  StoreWriter store(results);
  replay_journals(store);
  for (SlurmBatch& batch : SlurmBatch::all_in(store.folder())) {
    batch.collect(store, [](const RunRecord&) {});
    if (batch.tasks_done() == batch.tasks()) batch.finish(store, [](const RunRecord&) {});
  }
}

void cancel_jobs(const Path& results, Progress& progress) {
  const bool has_writer = !FolderLock::holder(results).empty();
  for (const SlurmBatch& batch : SlurmBatch::all_in(results)) {
    batch.mark_cancelled();
    if (!batch.jobs().cancel())
      fail("Slurm does not answer; tasks that have not started will run nothing, but try again for the others");
  }
  if (has_writer) return;
  StoreWriter store(results);
  Cluster cluster(store, progress);
  for (double pause = 0.2; cluster.catch_up(); pause = std::min(pause * 1.5, 10.0)) wait_for(-1, pause);
}

}  // namespace furlong
