#include "runner/slurm/preemption.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include "process/process_spec.hpp"
#include "runner/slurm/commands.hpp"

namespace furlong {
namespace {

Path on_the_path(const std::string& program) { return process_spec_of(Strings{program}, "/").program; }

}  // namespace

PreemptionWatch::PreemptionWatch(std::function<void(const std::string&)> warn)
    : warn_(std::move(warn)),
      can_ask_(!on_the_path("squeue").empty()),
      srun_openings_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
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
  const std::optional<bool> answer = own_job_is_preempted();
  if (!answer && had_steps && !has_warned_) {
    has_warned_ = true;
    warn_("Slurm did not say whether this job was being preempted, so its runs are stored as they ended");
  }
  preempted_ = answer.value_or(false);
  return preempted_;
}

void PreemptionWatch::stop_if_preempted() const {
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
    if (watch_.look(run.status != status::ok)) run.end_as(status::lost, "its Slurm job was preempted during this run");
    return take(variant, std::move(run)) && !watch_.has_seen_it();
  });
  watch_.stop_if_preempted();
}

}  // namespace furlong
