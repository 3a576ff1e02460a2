#include "executor/service.hpp"

#include "extract/log/log.hpp"
#include "model/own_metrics.hpp"
#include "process/interrupt.hpp"

namespace furlong {

Outcome Service::ask_if_ready(const Command& ready, double most_seconds) {
  const Path log = host_.capture / "ready.txt";
  Outcome outcome =
      Launcher().run(process_spec_of(ready), {.output = log,
                                              .error = log,
                                              .timeout = most_seconds,
                                              .output_limit = supervision_.output_limit,
                                              .tick = host_.events.tick,
                                              .abandon = [this] { return is_started() && dies_within(0); }});
  throw_if_interrupted();
  if (!outcome.succeeded()) outcome.note = failure_note("its last try", outcome, log);
  return outcome;
}

SetupFailure Service::start(const GroupPlan& plan, const Variant& variant, bool is_traced) {
  const double patience = variant.service->timeout.value_or(300);
  is_reused_ = !plan.reused_service.empty();
  supervision_ = {.output = log(), .error = log(), .output_limit = plan.settings.output_limit, .is_traced = is_traced};
  if (variant.ready && ask_if_ready(*variant.ready, std::min(patience, 10.0)).succeeded()) {
    return setup_error(
        "'ready' succeeds before the service has started, so another server would be measured; stop that one, or "
        "use another port");
  }
  spec_ = process_spec_of(*variant.service, Lifetime::of_service);
  launcher_.emplace().begin(spec_, supervision_);
  start_seconds_.reset();
  if (SetupFailure failure = variant.ready ? wait_until_ready(*variant.ready, patience) : std::nullopt) return failure;
  if (is_started()) find_processes(*variant.service);
  return {};
}

void Service::find_processes(const Command& command) {
  constexpr double patience = 60;
  ProcessTree::Root root{launcher_->pid()};
  for (const double start = steady_seconds(); command.is_wrapped() && root.mark.empty();) {
    if (const auto leader = leader_in(log(), spec_.mark)) {
      root = {leader->first, spec_.mark, leader->second};
    } else if (dies_within(0.01) || interrupt_signal() != 0 || steady_seconds() - start > patience) {
      return;
    }
  }
  processes_.emplace(with_environment(command).wrappers, command.base, root);
}

void Service::begin_run() {
  if (processes_) processes_->begin();
}

void Service::poll() {
  if (processes_) processes_->poll();
}

std::vector<Measurement> Service::end_run() {
  std::vector<Measurement> all = processes_ ? processes_->end() : std::vector<Measurement>{};
  if (is_started() && start_seconds_)
    all.push_back({.metric = service_start_time, .value = start_seconds_, .unit = "s", .source = Source::process});
  return all;
}

SetupFailure Service::wait_until_ready(const Command& ready, double patience) {
  const double started = steady_seconds();
  for (double waited = 0;;) {
    const Outcome outcome = ask_if_ready(ready, std::max(patience - waited, 0.1));
    waited = steady_seconds() - started;
    if (dies_within(outcome.succeeded() ? 0 : std::clamp(waited / 50, 0.01, 1.0))) return stop();
    if (outcome.succeeded()) {
      start_seconds_ = std::max(waited - peek().waited_seconds(), waited / 2);
      return {};
    }
    throw_if_interrupted();
    if (waited < patience) continue;
    stop();
    return setup_error(fmt::format("the service was not ready after {}; raise its 'timeout' if it needs longer\n{}\n{}",
                                   format_duration(patience), Log("service", log()).last_lines(), outcome.note));
  }
}

std::vector<FileTrace> Service::take_traces() {
  if (launcher_ && launcher_->is_tracing()) last_traces_.push_back(launcher_->trace());
  for (const FileTrace& trace : last_traces_) {
    if (is_reused_ && trace.calls > 0) earlier_traces_.push_back(trace);
  }
  return std::exchange(last_traces_, {});
}

SetupFailure Service::stop() {
  if (!launcher_) return {};
  processes_.reset();
  Outcome outcome = launcher_->finish();
  if (outcome.trace) last_traces_.push_back(std::move(*outcome.trace));
  launcher_.reset();
  fail_on_survivor(outcome);
  if (outcome.cancelled()) return {};
  if (outcome.succeeded()) outcome.note = "it exited with status 0, and must stay in the foreground";
  return setup_error(failure_note("the service", outcome, log()), outcome.lost_its_wrapper());
}

}  // namespace furlong
