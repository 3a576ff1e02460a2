#include "executor/process_worker.hpp"

#include "model/layout.hpp"

namespace furlong {
void ProcessWorker::keep_group_log(const std::string& name) const {
  host_.keep(name + ".log", layout::group_logs(host_.results, plan_.benchmark, plan_.variants.front().cell));
}

SetupFailure ProcessWorker::wrapper_failure(const Variant& variant, Strings& probed_again) {
  // The hook that comes first may be what starts the container.
  const Command& first = variant.prepare ? *variant.prepare : variant.run;
  for (const Command* command : {variant.service ? &*variant.service : &first, &first}) {
    if (command->wrapper.empty()) continue;
    const bool again = plan_.setup && !contains(probed_again, command->wrapper_label());
    add_once(probed_again, command->wrapper_label());
    if (const std::string& failure = host_.probes.of(*command, again).failure; !failure.empty())
      return setup_error(failure, true);
  }
  return {};
}

void ProcessWorker::open(const std::vector<size_t>& variants, const Take& take) {
  throw_if_interrupted();
  if (!host_.lap_started) host_.lap();
  observer_.before_group(variants);
  SetupFailure for_all;
  if (plan_.setup && !plan_.setup->wrapper.empty() && !host_.probes.of(*plan_.setup).failure.empty())
    for_all = setup_error(host_.probes.of(*plan_.setup).failure, true);
  Path log;
  opened_ = !for_all;
  if (plan_.setup && opened_) {
    const Outcome outcome = host_.run_hook(host_.for_group_hooks, *plan_.setup, "setup", plan_.settings, 0);
    if (outcome.cancelled()) throw Interrupted();
    fail_on_survivor(host_.stuck);
    if (!outcome.succeeded()) for_all = setup_error(outcome.note, outcome.lost_its_wrapper());
    log = host_.capture / "setup.log";
  }
  std::map<size_t, Run> failures;
  Strings probed_again;
  for (const size_t index : variants) {
    const Variant& variant = plan_.variants[index];
    SetupFailure failure = for_all ? for_all : wrapper_failure(variant, probed_again);
    if (!failure && variant.service && plan_.shares_service) {
      for_all = bring_up_service(index, false);
      failure = for_all;
      log = service_.log();
    }
    if (!failure) continue;
    host_.fail_if_disk_is_full();
    failures[index] = host_.unstarted_run(plan_.benchmark, variant, *failure, for_all ? log : Path());
  }
  if (plan_.setup || plan_.variants.front().service) observer_.after_group_hooks();
  if (failures.empty()) return;
  for (auto& [index, run] : failures) take(index, std::move(run));
  recover(failures.begin()->first, status::setup_error);
  between_runs();
}

SetupFailure ProcessWorker::bring_up_service(size_t index, bool warm_up) {
  if (service_.is_started() && service_.dies_within(0)) {
    host_.events.warn("starting the service again, as between two runs " +
                      service_.stop().value_or(Run::Ending{}).note);
  }
  if (service_.is_started()) return {};
  SetupFailure failure = service_.start(plan_.variants[index], plan_.settings.output_limit);
  for (int i = 0; warm_up && i < plan_.warmup && !failure; ++i) {
    const Run run = maker_.make(RunRequest::warm_up(index), {});
    if (run.status == status::interrupted) throw Interrupted();
    if (!service_.is_started()) failure = setup_error(run.ending.note, run.ending.lost_its_wrapper);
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

void ProcessWorker::run_round(const RoundRequest& round, const Take& take) {
  const Purpose purpose = round.runs.front().purpose;
  if (purpose == Purpose::warm_up && !plan_.shares_service) return;  // each start of its service has its own
  maker_.narrow_to(plan_.variants.front().run.uses("undecided") ? round.open_tests() : std::nullopt);
  if (plan_.reader_config->metrics.measure() != Measure::duet || purpose != Purpose::measurement) {
    for (const RunRequest& request : round.runs) {
      if (!hand_over(request.variant, make(request), take)) return;
    }
    return;
  }
  throw_if_interrupted();
  for (const RunRequest& request : round.runs) observer_.before_run(request.variant);
  std::vector<Run> runs = maker_.make_together(round.runs);
  for (size_t i = 0; i < runs.size(); ++i) {
    if (!hand_over(round.runs[i].variant, std::move(runs[i]), take)) return;
  }
}

Run ProcessWorker::make(const RunRequest& request) {
  throw_if_interrupted();
  observer_.before_run(request.variant);
  const bool has_service = plan_.variants[request.variant].service.has_value();
  return maker_.make(
      request, has_service ? bring_up_service(request.variant, request.purpose != Purpose::warm_up) : std::nullopt);
}

bool ProcessWorker::hand_over(size_t index, Run run, const Take& take) {
  if (!run.is_warm_up()) run.seconds_spent = host_.lap();
  const std::string failure = run.failed() ? run.status : "";
  const bool goes_on = take(index, std::move(run));
  if (!failure.empty()) recover(index, failure);
  between_runs();
  return goes_on;
}

void ProcessWorker::recover(size_t index, const std::string& status) {
  const Variant& variant = plan_.variants[index];
  if (!variant.on_failure) return;
  const Command command = variant.on_failure->bind(Keys{{"status", status}});
  const Outcome outcome = host_.run_hook(host_.for_group_hooks, command, "on-failure", plan_.settings, 0);
  observer_.after_group_hooks();
  host_.keep("on-failure.log", layout::group_logs(host_.results, plan_.benchmark, variant.cell));
  if (outcome.cancelled()) throw Interrupted();
  if (!outcome.succeeded()) host_.events.warn(cell_label(plan_.benchmark, variant.cell) + ": " + outcome.note);
}

void ProcessWorker::between_runs() const {
  fail_on_survivor(host_.stuck);
  if (host_.events.between_runs) host_.events.between_runs();
}

}  // namespace furlong
