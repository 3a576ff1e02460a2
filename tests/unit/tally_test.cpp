#include "sensors/tally.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "model/own_metrics.hpp"
#include "sensors/sensors.hpp"

namespace furlong {
namespace {

using Watts = std::function<double(double)>;

double mean_between(const Watts& watts, double from, double to) {
  constexpr int steps = 1000;
  double sum = 0;
  for (int step = 0; step < steps; ++step) sum += watts(from + (to - from) * (step + 0.5) / steps);
  return sum / steps;
}

constexpr double poll = Sensors::poll_seconds;

double power_in(const Tally& tally, double seconds) {
  const std::vector<Measurement> all = tally.measurements(seconds);
  const auto power = std::ranges::find(all, gpu_power, &Measurement::metric);
  return power == all.end() ? NAN : power->value.value_or(NAN);
}

/// The run starts at 0. nvidia-smi prints five times a second, and is heard at the next poll.
double tallied_power(const Watts& watts, double seconds) {
  Tally tally({}, {}, 0);
  ReadingParser parser;
  const auto hear = [&](double printed, double heard) {
    const double made = printed - 0.1;
    const std::string line = fmt::format("GPU-a, 0, 40, 0x0, 700, {}", mean_between(watts, made - 1, made));
    for (const SensorValue& reading : parser.parse(line)) tally.add(reading, heard);
  };
  for (int line = 0; line * 0.2 + 0.05 < seconds; ++line)
    hear(line * 0.2 + 0.05, std::min(std::ceil((line * 0.2 + 0.05) / poll) * poll, seconds));
  tally.end(seconds);
  hear(seconds + 0.1, seconds + 0.1);
  return power_in(tally, seconds);
}

TEST(Tally, SingleReadingsFallOnEveryPhaseOfWorkThatPulsesAtARoundRate) {
  constexpr double seconds = 30;
  for (const double rate : {1, 2, 3, 4, 5, 6, 10, 20, 30, 60}) {
    Tally tally({}, {}, 0);
    for (int reading = 1; (reading - 1) * poll < seconds; ++reading) {
      const double time = reading * poll;
      if (time > seconds) tally.end(seconds);
      const double watts = std::fmod(time * rate + 0.01, 1) < 0.5 ? 550 : 100;
      tally.add({SensorValue::Kind::gpu_watts, "card0", "power1_input", watts}, time);
    }
    EXPECT_NEAR(power_in(tally, seconds), 325, 25) << rate;
  }
}

TEST(Tally, WorkThatPulsesInStepWithTheReadingsGetsItsMeanPower) {
  const Watts pulses = [](double time) { return time > 0 && std::fmod(time, 0.2) < 0.1 ? 550 : 100; };
  EXPECT_NEAR(tallied_power(pulses, 5), 325, 10);
}

TEST(Tally, ThePowerBeforeARunIsNotItsOwn) {
  for (const double before : {70.0, 700.0}) {
    const Watts step = [&](double time) { return time < 0 ? before : 400; };
    EXPECT_NEAR(tallied_power(step, 2.2), 400, 10);
  }
}

TEST(Tally, TheLastSecondOfARunCounts) {
  const Watts late_work = [](double time) { return time > 2 ? 700 : 100; };
  EXPECT_NEAR(tallied_power(late_work, 3), 300, 15);
}

}  // namespace
}  // namespace furlong
