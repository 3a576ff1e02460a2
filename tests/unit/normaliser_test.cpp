#include <gtest/gtest.h>

#include "model/normaliser.hpp"

namespace furlong {
namespace {

Run giving(Measurement measurement, const std::string& benchmark = "b") {
  Run run;
  run.benchmark = benchmark;
  run.measurements = {std::move(measurement)};
  return run;
}

Run normalised(Normaliser& normaliser, Run run) {
  normaliser.apply(run);
  return run;
}

TEST(Harmonising, TheFirstUsableRunOfABenchmarkSettlesTheUnit) {
  Normaliser normaliser;
  auto failed = giving({"time", {}, 5, "us"});
  failed.status = status::crash;
  normaliser.apply(failed);
  normalised(normaliser, giving({"time", {}, 1, "ms"}));
  const Measurement later = normalised(normaliser, giving({"time", {}, 2, "s", 0.5})).measurements[0];
  EXPECT_EQ(later.unit, "ms");
  EXPECT_EQ(later.value, 2000);
  EXPECT_EQ(later.stddev, 500);
  EXPECT_EQ(normalised(normaliser, giving({"time", {}, 2, "s"}, "other")).measurements[0].unit, "s");
}

TEST(Harmonising, WhatCannotBeConvertedIsKeptApartAndSaid) {
  Normaliser normaliser;
  normalised(normaliser, giving({"time", {}, 1, "ms"}));
  for (const auto& [unit, name] : {std::pair{"MB", "time (MB)"}, {"", "time (no unit)"}}) {
    const auto run = normalised(normaliser, giving({"time", {}, 2, unit}));
    EXPECT_EQ(run.measurements[0].metric, name);
    EXPECT_EQ(run.measurements[0].value, 2);
    EXPECT_FALSE(run.state.caveat.empty());
  }
}

TEST(Harmonising, AFactThatOneLogMadeAKeyIsAKeyInAll) {
  Normaliser normaliser;
  auto with_two_modes = giving({"time"});
  with_two_modes.promoted = {"mode"};
  normaliser.learn_keys(with_two_modes);
  const auto run = normalised(normaliser, giving({.metric = "time", .facts = {{"mode", "fast"}, {"note", "x"}}}));
  EXPECT_EQ(run.measurements[0].keys, (Keys{{"mode", "fast"}}));
  EXPECT_EQ(run.measurements[0].facts, (Keys{{"note", "x"}}));
}

}  // namespace

}  // namespace furlong
