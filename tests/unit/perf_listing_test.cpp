#include <gtest/gtest.h>

#include "profile/stacks.hpp"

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

}  // namespace
}  // namespace furlong
