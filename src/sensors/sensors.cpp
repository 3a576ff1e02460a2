#include "sensors/sensors.hpp"

#include <glob.h>

#include "model/own_metrics.hpp"
#include "process/interrupt.hpp"
#include "process/process_spec.hpp"
#include "process/wrapper.hpp"

namespace furlong {
namespace {

constexpr double patience = 2;

/// Shell code that finds the temperatures of the CPU among those of all chips.
constexpr std::string_view find_cpu_chips = R"(chips=
for chip in /sys/class/hwmon/hwmon*; do
  { read -r name <"$chip/name"; } 2>/dev/null || continue
  case $name in coretemp | k10temp | zenpower | cpu_thermal) chips="$chips $chip/temp1_input" ;; esac
done
)";

double gpu_memory_in(const Readings& readings) {
  double bytes = 0;
  for (const TimedValue& each : std::views::values(readings))
    bytes += each.reading.kind == SensorValue::Kind::gpu_bytes ? each.reading.value : 0;
  return bytes;
}

}  // namespace

bool Sensors::may_be_here() {
  Strings patterns = sensor_files().gauges;
  patterns.insert(patterns.end(), {sensor_files().counters.back(), "/sys/class/hwmon/hwmon*/temp1_input"});
  return !find_program("nvidia-smi", {}).empty() || std::ranges::any_of(patterns, [](const std::string& pattern) {
    glob_t found{};
    const bool is_there = glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) == 0;
    globfree(&found);
    return is_there;
  });
}

void Sensors::start() {
  const SensorFiles& files = sensor_files();
  // The globs are expanded once, as that costs more than the reading.
  const std::string script = fmt::format(
      "{}gauges=$(echo {})\ncounters=\"$(echo {}) $chips\"\ntables=$(echo {})\n{}serve", find_cpu_chips,
      join(files.gauges, " "), join(files.counters, " "), join(files.tables, " "), inside_script("sensors"));
  informant_.reset();
  latest_.clear();
  has_nvidia_ = false;
  started_ = steady_seconds();
  informant_.emplace(way_, folder_, script, [this](std::string_view line) { hear(line); });
}

void Sensors::hear(std::string_view line) {
  if (line == "ready") ordered_ = steady_seconds();
  if (line.starts_with("nvidia ")) has_nvidia_ = line == "nvidia started";
  const bool is_of_nvidia = line.starts_with("GPU-");
  nvidia_lines_ += is_of_nvidia ? 1 : 0;
  is_nvidia_late_ &= !is_of_nvidia;
  const double time = is_of_nvidia ? steady_seconds() : ordered_;
  for (const SensorValue& reading : parser_.parse(line)) {
    knows_temperature_ |=
        reading.kind == SensorValue::Kind::gpu_degrees || reading.kind == SensorValue::Kind::cpu_degrees;
    has_read_any_ = true;
    if (tally_) tally_->add(reading, time);
    latest_[channel_of(reading)] = {reading, time};
  }
}

void Sensors::await_nvidia(double most_seconds) {
  constexpr double between_gpus = 0.03;
  if (!has_nvidia_ || is_nvidia_late_ || !informant_) return;
  informant_->catch_up();
  size_t before = nvidia_lines_;
  const auto has_news = [&] { return nvidia_lines_ != before || !has_nvidia_; };
  is_nvidia_late_ = !informant_->listen(most_seconds, has_news);
  for (int gpus = 0; gpus < 16 && has_nvidia_ && std::exchange(before, nvidia_lines_) != nvidia_lines_; ++gpus)
    informant_->listen(between_gpus, has_news);
}

void Sensors::refresh(bool are_needed, bool awaits_nvidia) {
  constexpr double between_starts = 30;
  const double now = steady_seconds();
  const bool has_lost_some = informant_ && (informant_->has_ended() || (!has_nvidia_ && nvidia_lines_ > 0));
  const bool starts = !informant_ || (has_lost_some && now - started_ > between_starts);
  if (starts) start();
  const double most_seconds = starts && are_needed ? 10 : patience;
  ordered_ = steady_seconds();
  if (informant_) informant_->ask("all", most_seconds);
  // After a long pause its lines may have been held up.
  if (starts || awaits_nvidia || now - heard_ > 2 * patience) await_nvidia(most_seconds);
  refreshed_ = heard_ = steady_seconds();
  // A sensor that has fallen silent says nothing of now.
  std::erase_if(latest_, [&](const auto& each) { return each.second.time < now - 2 * patience; });
}

void Sensors::await_release(double& usual_bytes, double most_seconds, bool are_needed) {
  constexpr double between_looks = 0.1;
  if (informant_) informant_->catch_up();
  if (!informant_ || steady_seconds() - refreshed_ >= 1) refresh(are_needed);  // so that short runs do not pay for it
  const double deadline = steady_seconds() + most_seconds;
  while (gpu_memory_in(latest_) > usual_bytes + idle_gpu_varies_by && steady_seconds() < deadline &&
         interrupt_signal() == 0) {
    if (!has_nvidia_ || is_nvidia_late_) wait_for(-1, between_looks);
    refresh(are_needed, true);
  }
  usual_bytes = gpu_memory_in(latest_);
}

Readings Sensors::unused_memory(bool are_needed, bool is_for_long) {
  await_release(unused_bytes_, is_for_long ? patience : std::min(4 * last_run_seconds_, patience), are_needed);
  resting_bytes_ = HUGE_VAL;
  Readings memory;
  std::ranges::copy_if(latest_, std::inserter(memory, memory.end()),
                       [](const auto& each) { return each.second.reading.kind == SensorValue::Kind::gpu_bytes; });
  return memory;
}

void Sensors::settle(bool are_needed) {
  await_release(resting_bytes_, std::min(4 * last_run_seconds_, patience), are_needed);
}

void Sensors::begin(Readings unused) {
  if (informant_) informant_->catch_up();
  unused_ = std::move(unused);
  begun_ = steady_seconds();
  next_dear_read_ = begun_ + least_sensed_seconds / 3;
}

void Sensors::poll() {
  constexpr double most_between_dear_reads = 10;
  if (!informant_) return;
  if (!tally_) tally_.emplace(latest_, unused_, begun_);
  informant_->catch_up();
  heard_ = steady_seconds();
  const bool is_all_due = heard_ >= next_dear_read_;
  const bool has_files = std::ranges::any_of(std::views::values(latest_), [](const TimedValue& each) {
    return !each.reading.sensor.starts_with("nvidia-smi");
  });
  if (!(has_files || is_all_due) || !informant_->order(is_all_due ? "all" : "gauges")) return;
  ordered_ = heard_;
  if (is_all_due) next_dear_read_ = heard_ + std::min(heard_ - begun_, most_between_dear_reads);
}

void Sensors::stop_clock(double seconds) {
  if (!informant_ || !tally_ || seconds < least_sensed_seconds / 2) return;
  informant_->wait_until_idle(patience);
  tally_->end(ordered_ = steady_seconds());
  informant_->ask("all", patience);
  expire();
}

std::optional<Tally> Sensors::end(double seconds) {
  if (seconds >= least_sensed_seconds) await_nvidia(patience);
  last_run_seconds_ = seconds;
  return std::exchange(tally_, std::nullopt);
}

bool Sensors::has_none() const { return !has_read_any_ && !has_nvidia_ && informant_ && informant_->is_idle(); }

void Sensors::let_go_of_gpus() {
  // The hook may also bring up a host that could not be reached.
  if (has_nvidia_ || (informant_ && informant_->has_ended())) informant_.reset();
}

bool Sensors::may_know_temperature() const {
  return knows_temperature_ || is_nvidia_late_ || (informant_ && informant_->is_late());
}

std::optional<double> Sensors::temperature() {
  refresh(true);
  std::optional<double> hottest;
  for (const TimedValue& each : std::views::values(latest_)) {
    const SensorValue::Kind kind = each.reading.kind;
    if (kind == SensorValue::Kind::gpu_degrees || kind == SensorValue::Kind::cpu_degrees)
      hottest = std::max(hottest.value_or(each.reading.value), each.reading.value);
  }
  return hottest;
}

Keys Sensors::facts() const {
  Strings caps;
  for (const TimedValue& each : std::views::values(latest_)) {
    if (each.reading.kind == SensorValue::Kind::gpu_power_cap)
      caps.push_back(fmt::format("{:g} W", each.reading.value));
  }
  Keys facts;
  if (!caps.empty()) facts.set("gpu_power_cap", join(caps, " + "));
  if (const Strings levels = parser_.performance_levels(); !levels.empty())
    facts.set("gpu_performance_level", join(levels, " + "));
  return facts;
}

}  // namespace furlong
