#pragma once

// The kernel's counters. The launcher opens them, so this needs nothing of furlong's other parts.

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <array>
#include <cstdint>
#include <string_view>

#include "protocol.hpp"

namespace furlong::protocol {

struct Counter {
  std::string_view metric;
  uint32_t type = 0;
  uint64_t event = 0;
};

/// In the order of a request's bits and a reply's counts.
constexpr std::array<Counter, counter_count> counters{
    {{"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
     {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
     {"cache_references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
     {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
     {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
     {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
     {"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}}};

/// It counts in every child from its exec on, outside the kernel, and never in the caller. Negative with an errno.
inline int open_counter(const Counter& counter) {
  perf_event_attr wanted{};
  wanted.size = sizeof wanted;
  wanted.type = counter.type;
  wanted.config = counter.event;
  wanted.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  wanted.disabled = wanted.inherit = wanted.enable_on_exec = wanted.exclude_kernel = wanted.exclude_hv = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

/// Closes it. A counter that had to take turns with others is scaled up. Negative if it never had a turn.
inline double take_count(int counter) {
  struct {
    uint64_t count, enabled_ns, running_ns;
  } answer{};
  const bool is_known = read(counter, &answer, sizeof answer) == sizeof answer && answer.running_ns > 0;
  close(counter);
  if (!is_known) return -1;
  return static_cast<double>(answer.count) *
         (static_cast<double>(answer.enabled_ns) / static_cast<double>(answer.running_ns));
}

}  // namespace furlong::protocol
