#include "executor/run_meters.hpp"

#include "base/numbers.hpp"
#include "process/counters.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

void require_counter(const protocol::Counter& counter) {
  if (Descriptor(protocol::open_counter(counter))) return;
  if (errno == EACCES || errno == EPERM) {
    fail(
        "{} cannot be counted, as this machine forbids it; set the sysctl kernel.perf_event_paranoid to 2 or less, "
        "and let a container call perf_event_open",
        counter.metric);
  }
  fail(
      "this machine has no counter for {}, as is usual in a virtual machine; judge cpu_time, or use --measure "
      "instructions",
      counter.metric);
}

}  // namespace

RunMeters::RunMeters(const GroupPlan& plan, Host& host, Service& service)
    : plan_(plan),
      host_(host),
      service_(service),
      counters_(plan.reader_config->metrics.counters()),
      asks_for_sensors_(plan.reader_config->metrics.asks_for_sensors()) {
  for (const protocol::Counter& counter : protocol::counters) {
    // A reader may find it in the output.
    if (contains(counters_, counter.metric) && plan.reader_config->readers.empty()) require_counter(counter);
  }
}

void RunMeters::wait_for_temperature(const Variant& variant, double below) {
  Sensors* sensors = host_.sensors_of(variant, true);
  const double longest = plan_.settings.cooldown.seconds;
  static const std::string is_silent = "the sensors do not answer, so 'cooldown' waits no more until they do";
  for (const double start = steady_seconds(); interrupt_signal() == 0; wait_for(-1, 0.5)) {
    const std::optional<double> degrees = sensors != nullptr ? sensors->temperature() : std::nullopt;
    if (degrees ? *degrees < below : host_.warnings.contains(is_silent)) return;
    if (interrupt_signal() == 0 && (sensors == nullptr || !sensors->may_know_temperature()))
      fail("'cooldown' cannot wait for {:g} °C, as the machine tells no temperature; give it a time, such as 30s",
           below);
    if (host_.events.tick) host_.events.tick();
    if (steady_seconds() - start < longest) continue;
    if (!degrees) return host_.warn_once(is_silent);
    return host_.warn_once(
        fmt::format("the machine did not cool below {:g} °C within {}, so runs go on; raise 'below' or "
                    "'timeout' in 'cooldown'",
                    below, format_duration(longest)));
  }
}

void RunMeters::cool_down(const Variant& variant) {
  const Cooldown& cooldown = plan_.settings.cooldown;
  host_.sensors_of(variant, asks_for_sensors_ || cooldown.below);  // they tell some of the run's facts
  const bool has_run = std::exchange(host_.has_run, true);
  if (cooldown.below) {
    wait_for_temperature(variant, *cooldown.below);
  } else if (has_run && cooldown.seconds > 0) {
    wait_for(-1, cooldown.seconds);
  }
  throw_if_interrupted();
}

Readings RunMeters::unused_memory(const Variant& variant, bool is_for_long) {
  Sensors* sensors = host_.sensors_of(variant, asks_for_sensors_);
  if (sensors == nullptr) return {};
  const auto known = unused_before_setup_.find(sensors);
  return known != unused_before_setup_.end() ? known->second : sensors->unused_memory(asks_for_sensors_, is_for_long);
}

void RunMeters::before_setup(const Variant& variant) {
  Readings unused = service_.is_started() ? Readings{} : unused_memory(variant, true);
  if (!unused.empty()) unused_before_setup_.try_emplace(host_.sensors_of(variant), std::move(unused));
}

void RunMeters::before_service(const Variant& variant) { service_.unused_memory = unused_memory(variant, true); }

void RunMeters::before_prepare(const Variant& variant) {
  unused_ = service_.is_started() ? service_.unused_memory : unused_memory(variant, false);
}

void RunMeters::begin(const Variant& variant, Supervision& supervision) {
  for (size_t i = 0; i < protocol::counters.size() && !counters_.empty(); ++i)
    supervision.counters |= contains(counters_, protocol::counters[i].metric) ? 1U << i : 0;
  sensors_ = host_.sensors_of(variant);
  if (sensors_ != nullptr) sensors_->settle(asks_for_sensors_);
  service_.begin_run();
  if (sensors_ != nullptr) sensors_->begin(unused_);
  if (sensors_ == nullptr && !service_.is_started()) return;
  supervision.poll_seconds = Sensors::poll_seconds;
  supervision.poll = [this] {
    if (sensors_ != nullptr) sensors_->poll();
    service_.poll();
  };
}

void RunMeters::end(double seconds) {
  if (sensors_ != nullptr) sensors_->stop_clock(seconds);
  measured_ = service_.end_run();
  const std::optional<Tally> tally = sensors_ != nullptr ? sensors_->end(seconds) : std::nullopt;
  throttled_ = tally ? tally->throttled() : "";
  // A sensor covers a whole device.
  const bool is_alone = !host_.side_by_side && plan_.reader_config->metrics.measure() != Measure::duet;
  if (tally && is_alone && seconds >= least_sensed_seconds) append(measured_, tally->measurements(seconds));
}

void RunMeters::add_to(Run& run, const Variant& variant, const Outcome& outcome) {
  append(run.measurements, measured_);
  for (const auto& [metric, count] : outcome.counts)
    run.measurements.push_back({.metric = metric, .value = count, .source = Source::counter});
  run.throttled = throttled_;
  if (!run.is_warm_up()) host_.look_at_machine(run, variant);
}

void RunMeters::review(const Run& run) {
  // Where the command counts for itself, a second counter would only be in its way.
  std::erase_if(counters_, [&](const std::string& name) {
    return run.find(name) != nullptr && run.find(name)->source == Source::output;
  });
}

}  // namespace furlong
