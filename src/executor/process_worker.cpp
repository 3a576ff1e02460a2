#include "executor/process_worker.hpp"

#include "model/layout.hpp"
#include "process/interrupt.hpp"

namespace furlong {
void ProcessWorker::keep_group_log(const std::string& name) const {
  host_.keep(name + ".log", layout::group_logs(host_.results, plan_.benchmark, plan_.variants.front().cell));
}

std::string ProcessWorker::wrapper_failure(const Variant& variant, Strings& probed_again) {
  // The hook that comes first may be what starts the container.
  const Command& first = variant.prepare ? *variant.prepare : variant.run;
  for (const Command* command : {variant.service ? &*variant.service : &first, &first}) {
    if (command->wrapper.empty()) continue;
    const bool again = plan_.setup && !contains(probed_again, command->wrapper_label());
    add_once(probed_again, command->wrapper_label());
    if (const std::string& failure = host_.probes.of(*command, again).failure; !failure.empty()) return failure;
  }
  return {};
}

std::map<size_t, Run> ProcessWorker::open(const std::vector<size_t>& variants) {
  throw_if_interrupted();
  if (!host_.lap_started) host_.lap();
  observer_.before_group(variants);
  std::string for_all = plan_.setup && !plan_.setup->wrapper.empty() ? host_.probes.of(*plan_.setup).failure : "";
  Path log;
  opened_ = for_all.empty();
  if (plan_.setup && opened_) {
    const Outcome outcome = host_.run_hook(host_.for_group_hooks, *plan_.setup, "setup", plan_.settings, 0);
    if (outcome.cancelled()) throw Interrupted();
    fail_on_survivor(host_.stuck);
    for_all = outcome.note;
    log = host_.capture / "setup.log";
  }
  std::map<size_t, Run> failures;
  Strings probed_again;
  for (const size_t index : variants) {
    const Variant& variant = plan_.variants[index];
    std::string failure = for_all.empty() ? wrapper_failure(variant, probed_again) : for_all;
    if (failure.empty() && variant.service && plan_.shares_service) {
      for_all = bring_up_service(index, false);
      failure = for_all;
      log = service_.log();
    }
    if (failure.empty()) continue;
    host_.fail_if_disk_is_full();
    failures[index] =
        host_.unstarted_run(plan_.benchmark, variant, status::setup_error, failure, for_all.empty() ? Path() : log);
    if (!failed_) failed_ = {index, status::setup_error};
  }
  if (plan_.setup || plan_.variants.front().service) observer_.after_group_hooks();
  return failures;
}

std::string ProcessWorker::bring_up_service(size_t index, bool warm_up) {
  if (service_.is_started() && service_.dies_within(0)) {
    host_.events.warn("starting the service again, as between two runs " + service_.stop());
  }
  if (service_.is_started()) return {};
  std::string failure = service_.start(plan_.variants[index], plan_.settings.output_limit);
  for (int i = 0; warm_up && i < plan_.warmup && failure.empty(); ++i) {
    const Run run = maker_.make(index, RunRequest::warm_up(), {});
    if (run.status == status::interrupted) throw Interrupted();
    if (!service_.is_started()) failure = run.ending.note;
  }
  return failure;
}

void ProcessWorker::close() {
  if (!std::exchange(opened_, false)) return;
  service_.stop();
  if (plan_.variants.front().service) keep_group_log("service");
  if (plan_.cleanup) {
    const Outcome outcome = host_.run_hook(host_.for_group_hooks, *plan_.cleanup, "cleanup", plan_.settings, 1);
    observer_.after_group_hooks();
    if (!outcome.succeeded()) {
      host_.events.warn(cell_label(plan_.benchmark, plan_.variants.front().cell) + ": " + outcome.note);
    }
  }
  if (!plan_.setup && !plan_.cleanup) return;
  host_.for_group_hooks.sweep();
  keep_group_log("setup");
  keep_group_log("cleanup");
}

void ProcessWorker::begin_round(const std::vector<std::pair<size_t, RunRequest>>& requests) {
  if (plan_.reader_config->metrics.measure() != Measure::duet) return;
  throw_if_interrupted();
  for (const auto& [index, request] : requests) observer_.before_run(index);
  made_together_.clear();
  std::vector<Run> runs = maker_.make_together(requests);
  for (size_t i = 0; i < runs.size(); ++i) made_together_[requests[i].first] = std::move(runs[i]);
}

Run ProcessWorker::run(size_t index, const RunRequest& request) {
  Run run = make(index, request);
  if (!run.is_warm_up()) run.seconds_spent = host_.lap();
  if (run.failed()) failed_ = {index, run.status};
  return run;
}

Run ProcessWorker::make(size_t index, const RunRequest& request) {
  if (auto made = made_together_.extract(index)) return std::move(made.mapped());
  throw_if_interrupted();
  observer_.before_run(index);
  std::string service_failure;
  if (plan_.variants[index].service) service_failure = bring_up_service(index, request.purpose != Purpose::warm_up);
  return maker_.make(index, request, service_failure);
}

void ProcessWorker::recover_from(const Failure& failure) {
  const Variant& variant = plan_.variants[failure.variant];
  if (!variant.on_failure) return;
  const Command command = variant.on_failure->bind(Keys{{"status", failure.status}});
  const Outcome outcome = host_.run_hook(host_.for_group_hooks, command, "on-failure", plan_.settings, 0);
  observer_.after_group_hooks();
  host_.keep("on-failure.log", layout::group_logs(host_.results, plan_.benchmark, variant.cell));
  if (outcome.cancelled()) throw Interrupted();
  if (!outcome.succeeded()) host_.events.warn(cell_label(plan_.benchmark, variant.cell) + ": " + outcome.note);
}

void ProcessWorker::after_run() {
  if (const std::optional<Failure> failure = std::exchange(failed_, std::nullopt)) recover_from(*failure);
  fail_on_survivor(host_.stuck);
  if (host_.events.between_runs) host_.events.between_runs();
}

}  // namespace furlong
