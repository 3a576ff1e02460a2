#include "runner/slurm/preemption.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <thread>
#include "process/interrupt.hpp"
#include "process/process_spec.hpp"
#include "runner/slurm/commands.hpp"

namespace furlong {
namespace {

Path on_the_path(const std::string& program) { return process_spec_of(Strings{program}, "/").program; }

}  // namespace

PreemptionWatch::PreemptionWatch()
    : can_ask_(!on_the_path("squeue").empty()), srun_openings_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (inotify_add_watch(srun_openings_.get(), on_the_path("srun").c_str(), IN_OPEN) < 0) srun_openings_ = Descriptor();
}

bool PreemptionWatch::srun_was_started() const {
  if (!srun_openings_) return true;  // for all that is known
  bool any = false;
  std::array<char, 4096> events{};
  while (read(srun_openings_.get(), events.data(), events.size()) > 0) any = true;
  return any;
}

bool PreemptionWatch::look(bool failed) {
  const bool had_steps = srun_was_started();
  if (!can_ask_ || !(had_steps || failed)) return false;
  std::optional<bool> answer = own_job_is_preempted();
  for (int pause = 1; !answer && had_steps && pause <= 4 && interrupt_signal() == 0; pause *= 2) {
    std::this_thread::sleep_for(std::chrono::seconds(pause));
    answer = own_job_is_preempted();
  }
  is_unknown_ = !answer && had_steps;
  preempted_ = answer.value_or(had_steps);
  return preempted_;
}

std::string PreemptionWatch::cause() const {
  return is_unknown_ ? "squeue did not say on the node whether its job was preempted during this run"
                     : "its Slurm job was preempted during this run";
}

void PreemptionWatch::stop_if_preempted() const {
  if (is_unknown_) {
    fail(
        "squeue does not answer on this node, so a run that preemption cut short would pass for a whole one; have it "
        "answer there, or start the program without srun");
  }
  if (preempted_) fail("Slurm preempted this job, so it stops; the run in hand will be made again");
}

void PreemptibleWorker::open(const std::vector<size_t>& variants, const Take& take) {
  worker_.open(variants, [&](size_t variant, Run run) {
    watch_.look(true);
    watch_.stop_if_preempted();
    return take(variant, std::move(run));
  });
}

void PreemptibleWorker::run_round(const RoundRequest& round, const Take& take) {
  worker_.run_round(round, [&](size_t variant, Run run) {
    if (watch_.look(run.status != status::ok)) run.end_as(status::lost, watch_.cause());
    return take(variant, std::move(run)) && !watch_.has_seen_it();
  });
  watch_.stop_if_preempted();
}

}  // namespace furlong
