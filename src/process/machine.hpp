#pragma once

#include <chrono>

#include "base/files.hpp"
#include "model/run.hpp"

namespace furlong {

std::string furlong_version();

/// Host, kernel, CPU, cores, memory, GPU, driver and how they are set, as far as /proc and /sys below `root` tell them.
Keys machine_facts(const Path& root = "/");
/// Those of the facts that its owner can switch at any time. A GPU's are left to its sensors, as its driver can hang.
Keys machine_state(const Path& root = "/");

/// Differs after a reboot.
std::string boot_id();

/// Watches what the machine does besides the runs.
class LoadWatch {
 public:
  LoadWatch() : last_(take(0)) {}

  /// Once a second has passed, tells the run how it was since the last time. `own_cpu_seconds` is the running total of
  /// furlong's commands.
  void note(Run& run, double own_cpu_seconds);

 private:
  struct Counters {
    std::chrono::steady_clock::time_point time;
    double others_seconds = 0;
    int64_t swapped_pages = 0;
  };
  static Counters take(double own_cpu_seconds);

  Counters last_;
};

}  // namespace furlong
