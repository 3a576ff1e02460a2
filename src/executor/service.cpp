#include "executor/service.hpp"

#include "extract/log/log.hpp"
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

SetupFailure Service::start(const Variant& variant, int64_t output_limit, bool is_traced) {
  using Clock = std::chrono::steady_clock;
  const double patience = variant.service->timeout.value_or(300);
  supervision_ = {.output = log(), .error = log(), .output_limit = output_limit, .is_traced = is_traced};
  if (variant.ready && ask_if_ready(*variant.ready, std::min(patience, 10.0)).succeeded()) {
    return setup_error(
        "'ready' succeeds before the service has started, so another server would be measured; stop that one, or "
        "use another port");
  }
  spec_ = process_spec_of(*variant.service);
  launcher_.emplace().begin(spec_, supervision_);
  const auto started = Clock::now();
  for (double waited = 0; variant.ready;) {
    const Outcome outcome = ask_if_ready(*variant.ready, std::max(patience - waited, 0.1));
    waited = std::chrono::duration<double>(Clock::now() - started).count();
    if (dies_within(outcome.succeeded() ? 0 : std::clamp(waited / 10, 0.01, 1.0))) return stop();
    if (outcome.succeeded()) break;
    throw_if_interrupted();
    if (waited < patience) continue;
    stop();
    return setup_error(fmt::format("the service was not ready after {}; raise its 'timeout' if it needs longer\n{}\n{}",
                                   format_duration(patience), Log("service", log()).last_lines(), outcome.note));
  }
  return {};
}

std::vector<FileTrace> Service::take_traces() {
  if (launcher_ && launcher_->is_tracing()) last_traces_.push_back(launcher_->trace());
  return std::exchange(last_traces_, {});
}

SetupFailure Service::stop() {
  if (!launcher_) return {};
  Outcome outcome = launcher_->finish();
  if (outcome.trace) last_traces_.push_back(std::move(*outcome.trace));
  launcher_.reset();
  fail_on_survivor(outcome);
  if (outcome.cancelled()) return {};
  if (outcome.succeeded()) outcome.note = "it exited with status 0, and must stay in the foreground";
  return setup_error(failure_note("the service", outcome, log()), outcome.lost_its_wrapper());
}

}  // namespace furlong
