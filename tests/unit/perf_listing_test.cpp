#include <gtest/gtest.h>
#include <cmath>

#include "profile/runtimes.hpp"

namespace furlong {
namespace {

using Waits = std::map<std::string, double>;

/// The lines with which perf lists that a thread left its core in `function`.
std::string leaves(int thread, int second, std::string_view function, std::string_view how = "OUT") {
  return fmt::format("{0} {1}.0: 1\n\t10 {2} (/program)\n\n{0} {1}.0: PERF_RECORD_SWITCH {3}   \n", thread, second,
                     function, how);
}

std::string event(int thread, int second, std::string_view name) {
  return fmt::format("{} {}.0: PERF_RECORD_{}\n", thread, second, name);
}

/// Of a program whose thread 7 starts at second 1, and at once makes thread 8 and joins it.
Waits waits_in(const std::string& rest) {
  const std::string start = event(0, 0, "COMM: perf-exec:7/7") + event(7, 1, "COMM exec: program:7/7") +
                            event(7, 1, "FORK(7:8):(7:7)") + leaves(7, 1, "join");
  const Stacks stacks = read_perf_listing(start + rest, Clock::waiting);
  Waits waits{{"all", stacks.seconds_asleep}};
  for (const auto& [stack, cost] : stacks.costs) waits[stacks.places[stack.front()].symbol] += cost;
  return waits;
}

TEST(PerfListing, AThreadThatIsQueuedOrAtWorkMakesNobodyWait) {
  EXPECT_EQ(waits_in(event(8, 3, "SWITCH IN") + leaves(8, 4, "work", "OUT preempt") + event(8, 8, "SWITCH IN") +
                     event(8, 9, "EXIT(7:8):(6:6)") + event(7, 9, "SWITCH IN")),
            (Waits{{"all", 0}}));
}

TEST(PerfListing, AWaitCountsWhileEveryThreadSleeps) {
  EXPECT_EQ(waits_in(event(8, 2, "SWITCH IN") + leaves(8, 3, "nap") + event(8, 8, "SWITCH IN") +
                     event(8, 9, "EXIT(7:8):(6:6)") + event(7, 9, "SWITCH IN") + leaves(7, 10, "pause") +
                     event(7, 12, "SWITCH IN")),
            (Waits{{"all", 7}, {"join", 5}, {"nap", 5}, {"pause", 2}}));
}

TEST(PerfListing, ALostEndOfAThreadHidesNoLaterWait) {
  EXPECT_EQ(waits_in(event(8, 2, "SWITCH IN") + event(7, 3, "LOST lost 4") + event(7, 3, "SWITCH IN") +
                     leaves(7, 4, "pause") + event(7, 6, "SWITCH IN")),
            (Waits{{"all", 2}, {"pause", 2}}));
}

TEST(PerfListing, RunTimeAddressesAndOffsetsGiveTheSamePlaces) {
  const std::string maps = event(7, 1, "MMAP2 7/7: [0x401000(0x900000) @ 0x1000 fe:00 12 0]: r-xp /a program") +
                           event(7, 1, "MMAP2 7/7: [0x7f0000026000(0x9000) @ 0x26000 fe:00 13 0]: r-xp /libc.so.6") +
                           "7 2.0: 1000\n";
  for (const char* frames : {"\t 801234 work (/a program)\n\t 7f0000027249 start (/libc.so.6)\n",
                             "\t 401234 work (/a program)\n\t 27249 start (/libc.so.6)\n"}) {
    EXPECT_EQ(mapped(read_perf_listing(maps + frames, Clock::running).places, &CodePlace::address),
              (std::vector<uint64_t>{0x401234, 0x27249}));
  }
}

TEST(FlightListing, TimeWithoutSamplesGoesToAnAllocationAndNeverToASleep) {
  const auto seen = [](std::string_view name, int ms, std::string_view method, std::string_view duration = "") {
    return fmt::format(
        "jdk.{} {{\n  startTime = 04:44:49.{:03}\n{}  eventThread = \"main\" (javaThreadId = 1)\n"
        "  stackTrace = [\n    a.B.{}(int) line: 3\n  ]\n}}\n\n",
        name, ms, duration, method);
  };
  const std::string listing = seen("ExecutionSample", 2, "work") + seen("ObjectAllocationSample", 3, "small") +
                              seen("ExecutionSample", 4, "work") + seen("ObjectAllocationSample", 54, "copy") +
                              seen("ThreadSleep", 54, "nap", "  duration = 100 ms\n") +
                              seen("ExecutionSample", 156, "work");
  for (const Clock clock : {Clock::running, Clock::waiting}) {
    Stacks stacks;
    read_flight_listing(listing, clock, stacks);
    Waits milliseconds;
    for (const auto& [stack, cost] : stacks.costs)
      milliseconds[stacks.places[stack.front()].symbol] = std::round(cost * 1000);
    Waits expected{{"work(int)", 6}, {"copy(int)", 50}};
    if (clock == Clock::waiting) expected["nap(int)"] = 100;
    EXPECT_EQ(milliseconds, expected);
  }
}

}  // namespace
}  // namespace furlong
